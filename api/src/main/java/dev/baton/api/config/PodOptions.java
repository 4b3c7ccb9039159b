package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the options of Flink's Kubernetes integration, such as labels and Secrets, into a pod
 * template.
 */
public final class PodOptions {

  public static final String PULL_SECRETS = "kubernetes.container.image.pull-secrets";
  public static final String PULL_POLICY = "kubernetes.container.image.pull-policy";
  public static final String SECRETS = "kubernetes.secrets";
  public static final String SECRET_VARIABLES = "kubernetes.env.secretKeyRef";
  public static final String HOST_NETWORK = "kubernetes.hostnetwork.enabled";
  public static final String HADOOP_CONFIG_MAP = "kubernetes.hadoop.conf.config-map.name";
  public static final String CLAIMS = "kubernetes.persistent-volume-claims";
  public static final String CLAIMS_READ_ONLY = "kubernetes.persistent-volume-claim-read-only";
  public static final String LOG_DIRECTORY = "kubernetes.flink.log.dir";

  static final String VOLUME_PREFIX = "baton-option-";

  private static final String HADOOP_DIRECTORY = "/opt/hadoop/conf";

  private final FlinkOptions options;
  private final ObjectNode template = JsonNodeFactory.instance.objectNode();

  private PodOptions(FlinkOptions options) {
    this.options = options;
  }

  /** The prefix of the options that set a role's environment variables. */
  public static String environmentPrefix(Role role) {
    return role == Role.JOB_MANAGER
        ? "containerized.master.env."
        : "containerized.taskmanager.env.";
  }

  /**
   * A template that holds what the options ask for, and nothing if they ask for nothing.
   *
   * @param base the template that it will be laid over
   */
  static JsonNode asTemplate(Role role, FlinkOptions options, JsonNode base) {
    PodOptions pod = new PodOptions(options);
    pod.addPlacement(role);
    pod.addEnvironment(role);
    pod.addVolumes();
    pod.addClaims(base);
    if (role == Role.TASK_MANAGER) {
      ExternalResource.listedIn(options).forEach(pod::addResource);
    }
    return pod.template;
  }

  private void addPlacement(Role role) {
    Map.of(
            "labels", "/metadata/labels",
            "annotations", "/metadata/annotations",
            "node-selector", "/spec/nodeSelector")
        .forEach(
            (option, field) ->
                OptionMaps.of(options, role.kubernetesOption(option))
                    .forEach((key, value) -> template.withObject(field).put(key, value)));
    for (Map<String, String> given :
        OptionMaps.listOfMaps(options, role.kubernetesOption("tolerations"))) {
      ObjectNode toleration = template.withArray("/spec/tolerations").addObject();
      given.forEach(
          (key, value) -> {
            if (key.equalsIgnoreCase("tolerationSeconds") && value.matches("[0-9]{1,18}")) {
              toleration.put("tolerationSeconds", Long.parseLong(value));
            } else {
              toleration.put(key.toLowerCase(Locale.ROOT), value);
            }
          });
    }
    OptionMaps.list(options.get(PULL_SECRETS).orElse(""))
        .forEach(
            name -> template.withArray("/spec/imagePullSecrets").addObject().put("name", name));
    options.get(PULL_POLICY).ifPresent(policy -> main().put("imagePullPolicy", policy));
    if (options.flag(HOST_NETWORK).orElse(false)) {
      template.withObject("/spec").put("hostNetwork", true);
    }
  }

  private void addEnvironment(Role role) {
    options
        .get(LOG_DIRECTORY)
        // The kubelet would expand $(NAME).
        .ifPresent(path -> variable("FLINK_LOG_DIR").put("value", path.replace("$", "$$")));
    OptionMaps.under(options, environmentPrefix(role))
        .forEach((name, value) -> variable(name).put("value", value));
    for (Map<String, String> source : OptionMaps.listOfMaps(options, SECRET_VARIABLES)) {
      variable(source.getOrDefault("env", ""))
          .withObject("/valueFrom/secretKeyRef")
          .put("name", source.getOrDefault("secret", ""))
          .put("key", source.getOrDefault("key", ""));
    }
  }

  private void addVolumes() {
    OptionMaps.of(options, SECRETS)
        .forEach((secret, path) -> volume(path).putObject("secret").put("secretName", secret));
    options
        .get(HADOOP_CONFIG_MAP)
        .ifPresent(
            name -> {
              volume(HADOOP_DIRECTORY).putObject("configMap").put("name", name);
              variable("HADOOP_CONF_DIR").put("value", HADOOP_DIRECTORY);
            });
  }

  /** A pod that has one claim as two volumes may never start, so the template's volume is used. */
  private void addClaims(JsonNode base) {
    Map<String, String> volumes = new HashMap<>();
    for (JsonNode volume : base.at("/spec/volumes")) {
      volumes.put(
          volume.at("/persistentVolumeClaim/claimName").asText(), volume.path("name").asText());
    }
    // Of several mounts at one path, the template's own wins, and then the first that the option
    // names.
    Set<ContainerPath> mounted = new HashSet<>();
    for (JsonNode container : base.at("/spec/containers")) {
      if (container.path("name").asText().equals(PodTemplates.MAIN_CONTAINER)) {
        container
            .findValuesAsText("mountPath")
            .forEach(path -> mounted.add(ContainerPath.of(path)));
      }
    }
    boolean readOnly = options.flag(CLAIMS_READ_ONLY).orElse(false);
    OptionMaps.of(options, CLAIMS)
        .forEach(
            (claim, path) -> {
              if (!isClaimMount(claim, path) || !mounted.add(ContainerPath.of(path))) {
                return;
              }
              String name = volumes.get(claim);
              if (name == null) {
                ObjectNode volume = volume();
                volume
                    .putObject("persistentVolumeClaim")
                    .put("claimName", claim)
                    .put("readOnly", readOnly);
                name = volume.path("name").asText();
              }
              mount(name, path).put("readOnly", readOnly);
            });
  }

  /** Whether an entry of {@link #CLAIMS} is valid. A stored spec may have invalid ones. */
  public static boolean isClaimMount(String claim, String path) {
    return claim.matches("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?")
        && path.startsWith("/")
        && !ContainerPath.of(path).overlaps(ContainerPath.of(PodTemplates.RESERVED_DIRECTORY));
  }

  private void addResource(ExternalResource resource) {
    Optional<String> name = resource.kubernetesName(options);
    Optional<Long> amount = resource.amount(options);
    if (name.isPresent() && amount.isPresent()) {
      ObjectNode resources = main().withObjectProperty("resources");
      Amounts.BOUNDS.forEach(
          bound -> resources.withObjectProperty(bound).put(name.get(), amount.get().toString()));
    }
  }

  private ObjectNode volume(String path) {
    ObjectNode volume = volume();
    mount(volume.path("name").asText(), path);
    return volume;
  }

  private ObjectNode volume() {
    ArrayNode volumes = template.withArray("/spec/volumes");
    String name = VOLUME_PREFIX + volumes.size();
    return volumes.addObject().put("name", name);
  }

  private ObjectNode mount(String volume, String path) {
    ObjectNode mount = main().withArrayProperty("volumeMounts").addObject();
    return mount.put("name", volume).put("mountPath", path);
  }

  private ObjectNode variable(String name) {
    return main().withArrayProperty("env").addObject().put("name", name);
  }

  private ObjectNode main() {
    return PodTemplates.mainContainer(template);
  }
}
