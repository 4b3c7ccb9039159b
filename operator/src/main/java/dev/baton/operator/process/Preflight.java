package dev.baton.operator.process;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.operator.dependent.JobAccount;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds missing permissions and CRD fields at start-up, rather than in the middle of an upgrade.
 */
final class Preflight {
  private static final String GROUP = HasMetadata.getGroup(FlinkDeployment.class);
  private static final String CRD = "flinkdeployments." + GROUP;
  private static final String OWNED = "get list watch create update delete";

  private static final Rule HORIZONTAL_POD_AUTOSCALERS =
      new Rule("autoscaling", "horizontalpodautoscalers", null, "list watch");

  /** What is needed in each watched namespace. The chart says why. */
  private static final List<Rule> WATCHED =
      List.of(
          new Rule(GROUP, "flinkdeployments", null, "get list watch patch"),
          new Rule(GROUP, "flinkdeployments/status", null, "update"),
          new Rule(GROUP, "flinkdeployments/finalizers", null, "update"),
          new Rule(GROUP, "flinksessionjobs", null, "get list watch patch"),
          new Rule(GROUP, "flinksessionjobs/status", null, "update"),
          new Rule(GROUP, "flinksessionjobs/finalizers", null, "update"),
          new Rule(GROUP, "flinkstatesnapshots", null, "get list watch create patch delete"),
          new Rule(GROUP, "flinkstatesnapshots/status", null, "update"),
          new Rule("", "configmaps", null, OWNED),
          new Rule("", "services", null, OWNED),
          new Rule("apps", "statefulsets", null, OWNED),
          new Rule("apps", "controllerrevisions", null, OWNED),
          new Rule("batch", "jobs", null, OWNED),
          new Rule("networking.k8s.io", "ingresses", null, OWNED),
          new Rule("policy", "poddisruptionbudgets", null, OWNED),
          HORIZONTAL_POD_AUTOSCALERS,
          new Rule("", "secrets", null, "create"),
          new Rule("apps", "deployments", null, "get delete"),
          new Rule("", "pods", null, "list watch delete"),
          new Rule("", "pods/log", null, "get"),
          new Rule("", "events", null, "create list"),
          new Rule("", "resourcequotas", null, "list"),
          new Rule("", "namespaces", null, "get"),
          new Rule("", "persistentvolumeclaims", null, "get"),
          new Rule("flink.apache.org", "flinkdeployments", null, "get"),
          new Rule("flink.apache.org", "flinksessionjobs", null, "get"));

  private record Rule(String group, String resource, @Nullable String name, String verbs) {}

  private final KubernetesClient client;

  Preflight(KubernetesClient client) {
    this.client = client;
  }

  List<String> problems(Settings settings) {
    List<String> problems = new ArrayList<>();
    crdProblem().ifPresent(problems::add);
    for (String namespace : namespaces(settings)) {
      Stream.concat(WATCHED.stream(), forJobAccount(settings.jobAccount()))
          .forEach(rule -> missing(rule, namespace).ifPresent(problems::add));
    }
    missing(new Rule("", "secrets", settings.keySecret(), "get update"), settings.namespace())
        .ifPresent(problems::add);
    if (settings.lease() != null) {
      missing(
              new Rule(
                  "coordination.k8s.io", "leases", settings.lease(), "get create update patch"),
              settings.namespace())
          .ifPresent(problems::add);
    }
    return problems;
  }

  /** The chart allows it only to an operator that watches all namespaces. */
  boolean mayWatchNodes() {
    return missing(new Rule("", "nodes", null, "list watch"), "").isEmpty();
  }

  /** A watch that is refused would keep the whole operator from starting. */
  boolean mayWatchHorizontalPodAutoscalers(Settings settings) {
    return namespaces(settings).stream()
        .allMatch(namespace -> missing(HORIZONTAL_POD_AUTOSCALERS, namespace).isEmpty());
  }

  private static Set<String> namespaces(Settings settings) {
    return settings.watchedNamespaces().isEmpty() ? Set.of("") : settings.watchedNamespaces();
  }

  private static Stream<Rule> forJobAccount(@Nullable JobAccount account) {
    String group = "rbac.authorization.k8s.io";
    return account == null
        ? Stream.empty()
        : Stream.of(
            new Rule(group, "rolebindings", null, "get create"),
            new Rule(group, "roles", account.name() + "-high-availability", "bind"));
  }

  private Optional<String> missing(Rule rule, String namespace) {
    List<String> verbs =
        Arrays.stream(rule.verbs().split(" "))
            .filter(verb -> !allowed(rule, verb, namespace))
            .toList();
    String where = namespace.isEmpty() ? "all namespaces" : "namespace " + namespace;
    return verbs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Missing permission: "
                + String.join(", ", verbs)
                + " on "
                + rule.resource()
                + (rule.group().isEmpty() ? "" : " (" + rule.group() + ")")
                + " in "
                + where
                + ". Grant it to the operator's service account, as the chart does.");
  }

  private boolean allowed(Rule rule, String verb, String namespace) {
    String[] path = rule.resource().split("/", 2);
    var review =
        new SelfSubjectAccessReviewBuilder()
            .withNewSpec()
            .withNewResourceAttributes()
            .withNamespace(namespace)
            .withGroup(rule.group())
            .withResource(path[0])
            .withSubresource(path.length > 1 ? path[1] : null)
            .withName(rule.name())
            .withVerb(verb)
            .endResourceAttributes()
            .endSpec()
            .build();
    return client
        .authorization()
        .v1()
        .selfSubjectAccessReview()
        .create(review)
        .getStatus()
        .getAllowed();
  }

  /** Reads the schema from the API's OpenAPI document, which takes no permission. */
  private Optional<String> crdProblem() {
    String version = HasMetadata.getApiVersion(FlinkDeployment.class);
    if (client.getApiResources(version) == null) {
      return Optional.of("The CRD " + CRD + " is not installed. Install the chart with its CRD.");
    }
    String document = client.raw("/openapi/v3/apis/" + version);
    if (document == null) {
      // It is published a moment after the CRD. Each write is checked anyway.
      return Optional.empty();
    }
    var json = client.getKubernetesSerialization();
    JsonNode installed =
        json.unmarshal(document, JsonNode.class)
            .at("/components/schemas/dev.baton.flink.v1beta1.FlinkDeployment");
    JsonNode shipped =
        json.unmarshal(
                FlinkDeployment.class.getResourceAsStream("/META-INF/fabric8/" + CRD + "-v1.yml"),
                JsonNode.class)
            .at("/spec/versions/0/schema/openAPIV3Schema");
    List<String> lacking = new ArrayList<>();
    compare(shipped, installed, "", lacking);
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The CRD "
                + CRD
                + " lacks "
                + String.join(", ", lacking)
                + ". Update it to the one in this release's chart.");
  }

  private static void compare(
      JsonNode shipped, JsonNode installed, String path, List<String> lacking) {
    if (shipped.has("items")) {
      compare(shipped.path("items"), installed.path("items"), path, lacking);
    }
    for (Map.Entry<String, JsonNode> field : shipped.path("properties").properties()) {
      JsonNode counterpart = installed.path("properties").path(field.getKey());
      if (counterpart.isMissingNode()) {
        lacking.add(path + field.getKey());
      } else {
        compare(field.getValue(), counterpart, path + field.getKey() + ".", lacking);
      }
    }
  }
}
