package dev.baton.operator.render;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.FlinkVersion;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.spec.JobSpec;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.List;
import java.util.Map;

/** The objects of one attempt's submitter, the pod that runs {@code main()} and submits the job. */
public final class SubmitterManifests {
  /** Where the submitter listens for the operator's requests. */
  public static final int PORT = 8079;

  /** The jar's key in a ConfigMap. */
  public static final String JAR = "submitter.jar";

  private static final int ATTEMPT_FORMAT = 1;

  /** Room beside the heap for classes, threads and buffers. */
  private static final long OFF_HEAP_BYTES = 448L << 20;

  private final Placement placement;
  private final Owner owner;
  private final ResolvedSpec resolved;
  private final EffectiveSpec spec;
  private final int attempt;
  private final String jobId;

  public SubmitterManifests(Placement placement, int attempt, String jobId) {
    this.placement = placement;
    this.owner = placement.owner();
    this.resolved = ResolvedSpec.of(placement);
    this.spec = resolved.effective();
    this.attempt = attempt;
    this.jobId = jobId;
  }

  /**
   * What a submitter is told that no revision holds.
   *
   * @param oldestCluster every Flink cluster with a lower number is gone for good
   * @param ranBefore whether its revision has run before, with the same nonces
   * @param moves whether the job moves to another cluster of its session, which may have another
   *     Flink
   * @param defersRecord whether its job will most likely never be released
   * @param parallelisms what the autoscaler has chosen, by the id of the vertex
   * @param kubernetesClusterIds ids by which a later resource knows that it is in the same
   *     Kubernetes cluster
   */
  public record AttemptSettings(
      String tokenSha256,
      int oldestCluster,
      Policy policy,
      boolean ranBefore,
      boolean moves,
      boolean defersRecord,
      Map<String, Integer> parallelisms,
      List<String> kubernetesClusterIds) {}

  /** The submitter's instructions, and its jar, which is given in Base64. */
  public ConfigMap configMap(AttemptSettings settings, String jar) {
    ObjectNode instructions =
        instructions(settings.oldestCluster())
            .put("tokenSha256", settings.tokenSha256())
            .put("keepsState", settings.policy().keepsState())
            .put("initialPath", settings.policy().initialSavepointPath())
            .put("ranBefore", settings.ranBefore());
    JobSpec job = resolved.written().job();
    if (job != null && job.sql() != null && job.sql().configMapKeyRef() != null) {
      instructions.put("scriptMayChange", true);
    }
    if (!settings.parallelisms().isEmpty()) {
      settings.parallelisms().forEach(instructions.putObject("parallelisms")::put);
    }
    if (settings.policy().stagingTimeout().isZero()) {
      instructions.put("leavesBackend", true);
    }
    if (settings.defersRecord()) {
      instructions.put("defersRecord", true);
    }
    if (!settings.ranBefore() || settings.moves()) {
      FlinkVersion tested = FlinkVersion.NEWEST_TESTED;
      instructions.put("newestTestedFlink", tested.major() + "." + tested.minor());
    }
    settings.kubernetesClusterIds().forEach(instructions.putArray("kubernetes")::add);
    ConfigMapBuilder files = new ConfigMapBuilder().withMetadata(metadata());
    ProgramInstructions.write(instructions, files, spec, settings.ranBefore());
    return files
        .addToData("attempt.json", instructions.toString())
        .addToBinaryData(JAR, jar)
        .build();
  }

  /**
   * The Job runs once. It has no time to live, because a Job that vanished could be created again.
   */
  public Job job(NamespaceView namespace) {
    FlinkPod pod = new FlinkPod(placement, namespace, resolved, spec.submitter(), labels());
    pod.spec().setRestartPolicy("Never");
    pod.addPort("baton-gate", PORT);
    pod.addEnvFromField("BATON_POD_UID", "metadata.uid");
    pod.addEnv(new EnvVar("BATON_HEAP_BYTES", Long.toString(heapBytes(spec)), null));
    pod.mountConfigMap("attempt", owner.submitterName(attempt));
    ProgramInstructions.mountIn(pod, spec);
    return new JobBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withBackoffLimit(0)
        .withTemplate(pod.template())
        .endSpec()
        .build();
  }

  static long heapBytes(EffectiveSpec spec) {
    long limit = spec.submitter().memoryLimitBytes();
    return Math.max(limit / 2, Math.min(limit - OFF_HEAP_BYTES, limit / 4 * 3));
  }

  private ObjectNode instructions(int oldestCluster) {
    Ports ports = Ports.of(spec.options());
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("format", ATTEMPT_FORMAT)
            .put("namespace", owner.namespace())
            .put("name", owner.name())
            .put("uid", owner.uid())
            .put("number", attempt)
            .put("jobId", jobId)
            .put("port", PORT)
            .put("restAddress", placement.flinkCluster().name())
            .put("restPort", ports.rest())
            .put("blobPort", ports.blob())
            .put("keepAlive", spec.keepMainAlive())
            .put("sharedCluster", placement.host() != null)
            .put("guardedCluster", placement.guarded());
    PrivateMounts.of(spec).forEach(json.putArray("privatePaths")::add);
    // The cluster's own value is out of date once its job has been rescaled in place.
    json.putObject("options").put(OptionKeys.PARALLELISM, Integer.toString(spec.parallelism()));
    if (spec.highAvailability()) {
      json.put("clusterPrefix", placement.flinkCluster().owner().clusterPrefix())
          .put("oldestCluster", oldestCluster);
    }
    return json;
  }

  private ObjectMeta metadata() {
    return new ObjectMetaBuilder()
        .withNamespace(owner.namespace())
        .withName(owner.submitterName(attempt))
        .withLabels(labels())
        .build();
  }

  private Map<String, String> labels() {
    Map<String, String> labels =
        Labels.ofCluster(owner, placement.revision().id(), placement.cluster());
    labels.put(Labels.COMPONENT, Labels.SUBMITTER);
    labels.put(Labels.ATTEMPT, Integer.toString(attempt));
    return labels;
  }
}
