package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.ExternalResource;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.config.Role;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the options that give the TaskManagers GPUs and other devices. */
final class ExternalResourceRules {
  private static final Pattern OPTION =
      Pattern.compile(
          "external-resource\\.(.+?)\\.(amount|kubernetes\\.config-key|driver-factory\\.class|param\\..+)");

  private ExternalResourceRules() {}

  /** Whether the option decides what the pods ask Kubernetes for. */
  static boolean shapesPods(String key) {
    Matcher option = OPTION.matcher(key);
    return key.equals(ExternalResource.LIST)
        || (option.matches() && option.group(2).matches("amount|kubernetes.*"));
  }

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    List<ExternalResource> listed = ExternalResource.listedIn(resolved.options);
    listed.forEach(resource -> check(resolved, resource, findings));
    for (ResolvedSpec.WrittenOption option : resolved.ownOptions) {
      if (option.key().startsWith("external-resource")
          && !option.key().equals(ExternalResource.LIST)) {
        unused(option.key(), listed)
            .ifPresent(advice -> findings.warn(option.path(), null, advice));
      }
    }
  }

  private static Optional<String> unused(String key, List<ExternalResource> listed) {
    Matcher option = OPTION.matcher(key);
    if (!option.matches()) {
      return Optional.of(
          "has no effect; after external-resource.NAME. write amount, kubernetes.config-key, driver-factory.class or param.KEY");
    }
    return listed.contains(new ExternalResource(option.group(1)))
        ? Optional.empty()
        : Optional.of(
            "has no effect until "
                + FindingCollector.quote(option.group(1))
                + " is in external-resources");
  }

  private static void check(
      ResolvedSpec resolved, ExternalResource resource, FindingCollector findings) {
    FlinkOptions options = resolved.options;
    String amount = resource.amountOption();
    String name = resource.kubernetesNameOption();
    Optional<String> givenName = options.get(name).filter(text -> !text.isBlank());
    if (options.get(amount).isPresent() && options.longInteger(amount).isEmpty()) {
      findings.refuseIfNew(
          resolved.pathOf(amount), options.get(amount).orElseThrow(), "use a whole number");
    } else if (resource.amount(options).isEmpty()) {
      findings.warn(
          resolved.pathOf(amount),
          null,
          "is not set above 0, so the TaskManagers get none; say how many each needs");
    } else if (givenName.isPresent() && resource.kubernetesName(options).isEmpty()) {
      findings.refuseIfNew(
          resolved.pathOf(name),
          givenName.get(),
          "is not the name of a node's resource; write it like nvidia.com/gpu");
    } else if (givenName.isEmpty() && !asksForADevice(resolved)) {
      findings.warn(
          resolved.pathOf(name),
          null,
          "is not set, so the TaskManagers do not ask Kubernetes for this resource; name it like nvidia.com/gpu");
    }
  }

  private static boolean asksForADevice(ResolvedSpec resolved) {
    JsonNode own = Role.TASK_MANAGER.amounts(resolved.spec).others();
    JsonNode template =
        PodTemplates.merged(Role.TASK_MANAGER, resolved.spec, resolved.defaults, resolved.options);
    return Stream.concat(Stream.of(own), template.findValues("resources").stream())
        .anyMatch(
            resources ->
                resources.has("claims")
                    || resources
                        .path("limits")
                        .propertyStream()
                        .anyMatch(limit -> limit.getKey().contains("/")));
  }
}
