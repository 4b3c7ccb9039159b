package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Map;

/** The options of Flink's Kubernetes integration that say what a pod template could say too. */
public final class PodOptions {

  public static final String PULL_SECRETS = "kubernetes.container.image.pull-secrets";
  public static final String PULL_POLICY = "kubernetes.container.image.pull-policy";
  public static final String SECRETS = "kubernetes.secrets";
  public static final String SECRET_VARIABLES = "kubernetes.env.secretKeyRef";
  public static final String HOST_NETWORK = "kubernetes.hostnetwork.enabled";
  public static final String HADOOP_CONFIG_MAP = "kubernetes.hadoop.conf.config-map.name";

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

  /** A template that holds what the options ask for, and nothing if they ask for nothing. */
  static JsonNode asTemplate(Role role, FlinkOptions options) {
    PodOptions pod = new PodOptions(options);
    pod.addPlacement(role);
    pod.addEnvironment(role);
    pod.addVolumes();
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

  private ObjectNode volume(String path) {
    ArrayNode volumes = template.withArray("/spec/volumes");
    String name = "baton-option-" + volumes.size();
    main().withArrayProperty("volumeMounts").addObject().put("name", name).put("mountPath", path);
    return volumes.addObject().put("name", name);
  }

  private ObjectNode variable(String name) {
    return main().withArrayProperty("env").addObject().put("name", name);
  }

  private ObjectNode main() {
    return PodTemplates.mainContainer(template);
  }
}
