package dev.baton.e2e.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import java.util.Locale;
import java.util.Map;

/**
 * Stands in for another operator. Its job is a real one, which Baton runs under another name; this
 * stops that job when the operator's own resource asks for it, and reports in that one's status
 * fields.
 */
final class OldOperator {
  enum Kind {
    APACHE("flink.apache.org", "FlinkDeployment"),
    SESSION_JOB("flink.apache.org", "FlinkSessionJob"),
    BLUE_GREEN("flink.apache.org", "FlinkBlueGreenDeployment"),
    SPOTIFY("flinkoperator.k8s.io", "FlinkCluster"),
    LYFT("flink.k8s.io", "FlinkApplication");

    final String group;
    final String kind;

    Kind(String group, String kind) {
      this.group = group;
      this.kind = kind;
    }

    String plural() {
      return kind.toLowerCase(Locale.ROOT) + "s";
    }
  }

  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: PLURAL.GROUP
        annotations: {api-approved.kubernetes.io: "unapproved, for tests"}
      spec:
        group: GROUP
        scope: Namespaced
        names: {plural: PLURAL, kind: KIND}
        versions:
          - name: v1beta1
            served: true
            storage: true
            subresources: {status: {}}
            schema:
              openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
      """;

  /** The FlinkDeployment that runs a FlinkBlueGreenDeployment's job. */
  private static final String ACTIVE = "flinkdeployments.flink.apache.org/ledger-green";

  private final Sandbox sandbox;
  private final Kind kind;
  private final Manifest engine;
  final Run run;

  /** The resource of Baton's that is to take the job over. */
  final DeployedJob successor;

  OldOperator(Sandbox sandbox, Kind kind, JsonNode spec) {
    this(sandbox, kind, spec, Map.of());
  }

  /**
   * @param spec of its resource, which is named ledger
   * @param defaults options that the Apache operator gives the job, and that its spec lacks
   */
  OldOperator(Sandbox sandbox, Kind kind, JsonNode spec, Map<String, String> defaults) {
    this.sandbox = sandbox;
    this.kind = kind;
    install(kind);
    Manifest job =
        sandbox.manifest("ledger", Flink.V2_2).label("old").with("/metadata/name", "engine");
    for (Map.Entry<String, String> option : defaults.entrySet()) {
      job = job.option(option.getKey(), option.getValue());
    }
    engine = job;
    successor = kind == Kind.SESSION_JOB ? sandbox.sessionJob("ledger") : sandbox.job("ledger");
    run = successor.awaitOutputOf(sandbox.apply(engine).awaitReady("Running").jobId());
    Manifest resource =
        Manifest.parse("{metadata: {name: ledger, labels: {argocd.argoproj.io/instance: shop}}}")
            .with("/apiVersion", kind.group + "/v1beta1")
            .with("/kind", kind.kind)
            .with("/spec", spec);
    sandbox
        .applyYaml(
            (kind == Kind.LYFT
                    ? resource.append("/metadata/finalizers", "job.finalizers.flink.k8s.io")
                    : resource)
                .toString())
        .require();
    if (kind == Kind.BLUE_GREEN) {
      install(Kind.APACHE);
      sandbox
          .applyYaml(
              resource
                  .with("/kind", Kind.APACHE.kind)
                  .with("/metadata/name", "ledger-green")
                  .with("/spec", spec.at("/template/spec"))
                  .toString())
          .require();
      report(ACTIVE, apacheStatus("RUNNING", "running", "file:///state/stale"));
    }
    if (!defaults.isEmpty()) {
      writeConfigMap(kind == Kind.BLUE_GREEN ? "ledger-green" : "ledger");
    }
    report(
        name(),
        switch (kind) {
          case APACHE, SESSION_JOB -> apacheStatus("RUNNING", "running", "file:///state/stale");
          case BLUE_GREEN -> "{blueGreenState: ACTIVE_GREEN}";
          case SPOTIFY ->
              "{components: {job: {state: Running, savepointLocation: 'file:///state/stale'}}}";
          case LYFT -> "{phase: Running}";
        });
  }

  String name() {
    return kind.plural() + "." + kind.group + "/ledger";
  }

  JsonNode resource() {
    return Cluster.get(
        "/apis/%s/v1beta1/namespaces/%s/%s/ledger"
            .formatted(kind.group, sandbox.namespace(), kind.plural()));
  }

  boolean askedToStop() {
    JsonNode resource = resource();
    return switch (kind) {
      case APACHE, SESSION_JOB -> resource.at("/spec/job/state").asText().equals("suspended");
      case BLUE_GREEN -> resource.at("/spec/template/spec/job/state").asText().equals("suspended");
      case SPOTIFY ->
          resource
              .at("/metadata/annotations")
              .path("flinkclusters.flinkoperator.k8s.io/user-control")
              .asText()
              .equals("job-cancel");
      case LYFT ->
          resource.at("/metadata/deletionTimestamp").isTextual()
              && resource.at("/spec/deleteMode").asText().equals("Savepoint");
    };
  }

  /** Returns the final savepoint. */
  String stop() {
    String savepoint =
        sandbox
            .apply(engine.with("/spec/job/state", "suspended"))
            .awaitReady("Suspended")
            .json()
            .at("/current/end/savepoint")
            .asText();
    if (kind == Kind.BLUE_GREEN) {
      sandbox.kubectl(
          "patch", ACTIVE, "--type=merge", "-p", "{\"spec\":{\"job\":{\"state\":\"suspended\"}}}");
      report(ACTIVE, apacheStatus("FINISHED", "suspended", savepoint));
    }
    report(
        name(),
        switch (kind) {
          case APACHE, SESSION_JOB -> apacheStatus("FINISHED", "suspended", savepoint);
          case BLUE_GREEN -> "{blueGreenState: ACTIVE_GREEN, jobStatus: {state: SUSPENDED}}";
          case SPOTIFY ->
              "{components: {job: {state: Cancelled, finalSavepoint: true, savepointLocation: '"
                  + savepoint
                  + "'}}}";
          case LYFT -> "{phase: Deleting, savepointPath: '" + savepoint + "'}";
        });
    if (kind == Kind.LYFT) {
      sandbox.kubectl(
          "patch",
          name(),
          "--type=json",
          "-p",
          "[{\"op\":\"remove\",\"path\":\"/metadata/finalizers/0\"}]");
    }
    return savepoint;
  }

  private String apacheStatus(String job, String state, String savepoint) {
    String reconciled =
        Cluster.yaml(
                "{spec: {job: {state: "
                    + state
                    + ", upgradeMode: savepoint}, flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: '"
                    + "0".repeat(32)
                    + ":2'}}}")
            .toString();
    return "{jobStatus: {state: %s, jobId: '%s', upgradeSavepointPath: '%s'}, reconciliationStatus: {state: DEPLOYED, lastReconciledSpec: '%s'}}"
        .formatted(job, run.jobId(), savepoint, reconciled);
  }

  /** All the job's options, among those that belong to this one cluster, as Flink keeps them. */
  private void writeConfigMap(String cluster) {
    ObjectNode options = (ObjectNode) engine.json().at("/spec/flinkConfiguration");
    options
        .put("kubernetes.cluster-id", cluster)
        .put("jobmanager.rpc.address", cluster + "." + sandbox.namespace())
        .put("execution.target", "kubernetes-application")
        .put("execution.shutdown-on-application-finish", "false")
        .put("kubernetes.pod-template-file.jobmanager", "/tmp/template.yaml")
        .put("taskmanager.memory.process.size", "1 gb")
        .put("pipeline.name", cluster);
    sandbox
        .applyYaml(
            Manifest.parse("{apiVersion: v1, kind: ConfigMap}")
                .with("/metadata/name", "flink-config-" + cluster)
                .with("/data/config.yaml", options.toPrettyString())
                .toString())
        .require();
  }

  private void report(String resource, String status) {
    sandbox.kubectl(
        "patch",
        resource,
        "--subresource=status",
        "--type=merge",
        "-p",
        Cluster.yaml("status: " + status).toString());
  }

  /** A CRD that the test brings goes with it. */
  private void install(Kind type) {
    String crd = type.plural() + "." + type.group;
    if (Cluster.run("kubectl", "get", "crd", crd).succeeded()) {
      return;
    }
    Cluster.runWithInput(
            CRD.replace("PLURAL", type.plural())
                .replace("GROUP", type.group)
                .replace("KIND", type.kind),
            "kubectl",
            "create",
            "-f-")
        .require();
    sandbox.repairAfterwards(
        () -> {
          Cluster.run(
              "kubectl",
              "-n",
              sandbox.namespace(),
              "patch",
              name(),
              "--type=merge",
              "-p",
              "{\"metadata\":{\"finalizers\":null}}");
          Cluster.kubectl("delete", "crd", crd);
        });
    Cluster.kubectl("wait", "--for=condition=Established", "crd/" + crd);
  }
}
