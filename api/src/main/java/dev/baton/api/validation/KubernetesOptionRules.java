package dev.baton.api.validation;

import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.HighAvailability;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionMaps;
import dev.baton.api.config.PodOptions;
import dev.baton.api.config.RestService;
import dev.baton.api.config.Role;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks the {@code kubernetes.*} options that Baton turns into parts of pods and Services. */
final class KubernetesOptionRules {

  private static final Set<String> TOLERATION_FIELDS =
      Set.of("key", "operator", "value", "effect", "tolerationseconds");

  private static final List<String> LABEL_MAPS =
      Stream.concat(Stream.of(RestService.LABELS), ofRoles("labels", "node-selector")).toList();
  private static final List<String> ANNOTATION_MAPS =
      Stream.concat(Stream.of(RestService.ANNOTATIONS), ofRoles("annotations")).toList();
  private static final List<String> MAPS =
      Stream.of(
              LABEL_MAPS, ANNOTATION_MAPS, List.of(PodOptions.SECRETS, OptionKeys.ARTIFACT_HEADERS))
          .flatMap(List::stream)
          .toList();
  private static final List<String> ACCOUNTS =
      Stream.concat(Stream.of("kubernetes.service-account"), ofRoles("service-account")).toList();
  private static final List<String> TOLERATIONS = ofRoles("tolerations").toList();

  /** What the Kubernetes client inside a highly available Flink reads. */
  private static final List<String> OF_FLINKS_CLIENT =
      List.of(
          "kubernetes.client.io-pool.size",
          "kubernetes.client.user-agent",
          "kubernetes.config.file",
          "kubernetes.context",
          "kubernetes.transactional-operation.initial-retry-delay",
          "kubernetes.transactional-operation.max-retries",
          "kubernetes.transactional-operation.max-retry-delay");

  private KubernetesOptionRules() {}

  private static Stream<String> ofRoles(String... suffixes) {
    return Stream.of(Role.values())
        .flatMap(role -> Stream.of(suffixes).map(role::kubernetesOption));
  }

  static boolean obeys(String key) {
    return MAPS.stream().anyMatch(map -> key.equals(map) || key.startsWith(map + "."))
        || ACCOUNTS.contains(key)
        || TOLERATIONS.contains(key)
        || OF_FLINKS_CLIENT.contains(key)
        || key.startsWith(PodOptions.CLAIMS + ".")
        || List.of(
                PodOptions.PULL_SECRETS,
                PodOptions.SECRET_VARIABLES,
                PodOptions.HADOOP_CONFIG_MAP,
                PodOptions.CLAIMS,
                PodOptions.CLAIMS_READ_ONLY,
                PodOptions.LOG_DIRECTORY)
            .contains(key);
  }

  /** What to do in place of an option that Baton does not obey. */
  static String insteadOf(String key) {
    return switch (key) {
      case "kubernetes.container.image", "kubernetes.container.image.ref" -> "set spec.image";
      case "kubernetes.jobmanager.replicas" -> "set spec.jobManager.replicas";
      default -> "use the spec's fields or a pod template";
    };
  }

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    FlinkOptions options = resolved.options;
    BiConsumer<String, String> refuse =
        (key, advice) -> findings.error(resolved.pathOf(key), null, advice);
    for (String key : MAPS) {
      if (options.get(key).filter(text -> OptionMaps.parse(text).isEmpty()).isPresent()) {
        refuse.accept(key, "is not a map; write it like name:value,other:value");
      }
    }
    LABEL_MAPS.forEach(
        key -> MetadataRules.labels(resolved.pathOf(key), OptionMaps.of(options, key), findings));
    ANNOTATION_MAPS.forEach(
        key ->
            MetadataRules.annotations(resolved.pathOf(key), OptionMaps.of(options, key), findings));
    for (String key : TOLERATIONS) {
      if (!everyItem(options, key, KubernetesOptionRules::isToleration)) {
        refuse.accept(
            key,
            "is not a list of tolerations; write it like key:gpu,operator:Exists,effect:NoSchedule, with ; between two");
      }
    }
    if (!everyItem(
        options,
        PodOptions.SECRET_VARIABLES,
        item -> item.keySet().equals(Set.of("env", "secret", "key")))) {
      refuse.accept(
          PodOptions.SECRET_VARIABLES,
          "write each variable like env:NAME,secret:my-secret,key:my-key, with ; between two");
    }
    OptionMaps.of(options, PodOptions.SECRETS)
        .forEach(
            (secret, path) -> {
              if (!KubernetesNames.isDnsSubdomain(secret) || !PodRules.mayMountAt(path)) {
                refuse.accept(
                    PodOptions.SECRETS,
                    "write each Secret like my-secret:/path, at a path outside /opt/baton");
              }
            });
    Stream.concat(
            ACCOUNTS.stream(), Stream.of(PodOptions.PULL_SECRETS, PodOptions.HADOOP_CONFIG_MAP))
        .filter(
            key ->
                !OptionMaps.list(options.get(key).orElse("")).stream()
                    .allMatch(KubernetesNames::isDnsSubdomain))
        .forEach(
            key ->
                refuse.accept(key, "is not a name; use lower-case letters, digits, '-' and '.'"));
    if (options
        .get(PodOptions.PULL_POLICY)
        .filter(given -> !given.matches("Always|IfNotPresent|Never"))
        .isPresent()) {
      refuse.accept(PodOptions.PULL_POLICY, "use Always, IfNotPresent or Never");
    }
    claims(resolved, findings);
    if (HighAvailability.of(options) != HighAvailability.KUBERNETES) {
      OF_FLINKS_CLIENT.stream()
          .filter(resolved::setsItself)
          .forEach(
              key ->
                  findings.warn(
                      resolved.pathOf(key),
                      null,
                      "has no effect, because Flink calls Kubernetes only when high-availability.type is kubernetes; remove it"));
    }
  }

  private static void claims(ResolvedSpec resolved, FindingCollector findings) {
    FlinkOptions options = resolved.options;
    Map<String, String> claims = OptionMaps.of(options, PodOptions.CLAIMS);
    if (options.get(PodOptions.CLAIMS).filter(text -> OptionMaps.parse(text).isEmpty()).isPresent()
        || Set.copyOf(claims.values()).size() < claims.size()
        || !claims.entrySet().stream()
            .allMatch(claim -> PodOptions.isClaimMount(claim.getKey(), claim.getValue()))) {
      findings.refuseIfNew(
          resolved.pathOf(PodOptions.CLAIMS),
          null,
          "write each claim like my-claim:/path, at a path of its own outside /opt/baton");
    }
    String readOnly = PodOptions.CLAIMS_READ_ONLY;
    if (options.get(readOnly).isPresent() && options.flag(readOnly).isEmpty()) {
      findings.refuseIfNew(resolved.pathOf(readOnly), null, "use true or false");
    } else if (resolved.setsItself(readOnly) && claims.isEmpty()) {
      findings.warn(
          resolved.pathOf(readOnly),
          null,
          "has no effect without " + PodOptions.CLAIMS + "; set readOnly in the pod template");
    }
  }

  private static boolean isToleration(Map<String, String> item) {
    return item.entrySet().stream()
        .allMatch(
            field ->
                TOLERATION_FIELDS.contains(field.getKey().toLowerCase(Locale.ROOT))
                    && (!field.getKey().equalsIgnoreCase("tolerationSeconds")
                        || field.getValue().matches("[0-9]{1,18}")));
  }

  private static boolean everyItem(
      FlinkOptions options, String key, Predicate<Map<String, String>> valid) {
    return OptionMaps.list(options.get(key).orElse("")).stream()
        .allMatch(item -> OptionMaps.parse(item).filter(valid).isPresent());
  }
}
