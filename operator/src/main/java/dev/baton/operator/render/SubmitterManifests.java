package dev.baton.operator.render;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.Program;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.Base64;
import java.util.Map;

/** The objects of one attempt's submitter, which runs {@code main()} in the JobManager's stead. */
public final class SubmitterManifests {
  /** Where the submitter's gate listens. */
  public static final int PORT = 8079;

  private static final int ATTEMPT_FORMAT = 1;

  /** Room beside the heap for classes, threads and buffers. */
  private static final long OFF_HEAP_BYTES = 448L << 20;

  private final Owner owner;
  private final String revision;
  private final EffectiveSpec spec;
  private final int cluster;
  private final int attempt;
  private final String jobId;
  private final String tokenSha256;
  private final String jarBase64;

  public SubmitterManifests(
      Owner owner,
      Revision revision,
      int cluster,
      int attempt,
      String jobId,
      String tokenSha256,
      byte[] jar) {
    this.owner = owner;
    this.revision = revision.id();
    this.spec = revision.effective();
    this.cluster = cluster;
    this.attempt = attempt;
    this.jobId = jobId;
    this.tokenSha256 = tokenSha256;
    this.jarBase64 = Base64.getEncoder().encodeToString(jar);
  }

  /** The submitter's program and its instructions. */
  public ConfigMap configMap() {
    return new ConfigMapBuilder()
        .withMetadata(metadata())
        .addToData("attempt.json", instructions().toString())
        .addToBinaryData("submitter.jar", jarBase64)
        .build();
  }

  /** Runs once. It has no time to live, because a Job that vanished would be made again. */
  public Job job() {
    FlinkPod pod = new FlinkPod(owner, spec, spec.jobManager(), cluster, labels());
    dropWhatIsMeantForTheJobManager(pod.spec(), pod.main());
    pod.spec().setRestartPolicy("Never");
    pod.addPort("baton-gate", PORT);
    pod.addEnvFromField("BATON_POD_UID", "metadata.uid");
    pod.addEnv(new EnvVar("BATON_HEAP_BYTES", Long.toString(heapBytes()), null));
    pod.mountConfigMap("attempt", owner.submitterName(attempt));
    return new JobBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withBackoffLimit(0)
        .withTemplate(pod.template())
        .endSpec()
        .build();
  }

  /** These would kill the submitter, hold it back, or keep it off the JobManager's node. */
  private static void dropWhatIsMeantForTheJobManager(PodSpec pod, Container main) {
    main.setStartupProbe(null);
    main.setLivenessProbe(null);
    main.setReadinessProbe(null);
    main.setLifecycle(null);
    main.getPorts().clear();
    pod.getReadinessGates().clear();
    pod.getTopologySpreadConstraints().clear();
    Affinity affinity = pod.getAffinity();
    if (affinity != null) {
      affinity.setPodAntiAffinity(null);
    }
  }

  private long heapBytes() {
    long limit = spec.jobManager().memoryLimitBytes();
    return Math.max(limit / 2, Math.min(limit - OFF_HEAP_BYTES, limit / 4 * 3));
  }

  private ObjectNode instructions() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("format", ATTEMPT_FORMAT)
            .put("namespace", owner.namespace())
            .put("name", owner.name())
            .put("uid", owner.uid())
            .put("number", attempt)
            .put("jobId", jobId);
    if (spec.program().orElseThrow() instanceof Program.Java java) {
      json.put("jar", java.jarPath().orElse(null))
          .put("entryClass", java.entryClass().orElse(null));
      java.args().forEach(json.putArray("args")::add);
    }
    return json.put("tokenSha256", tokenSha256)
        .put("port", PORT)
        .put("restAddress", owner.clusterName(cluster))
        .put("restPort", Ports.of(spec.options()).rest());
  }

  private ObjectMeta metadata() {
    return new ObjectMetaBuilder()
        .withNamespace(owner.namespace())
        .withName(owner.submitterName(attempt))
        .withLabels(labels())
        .build();
  }

  private Map<String, String> labels() {
    Map<String, String> labels = Labels.ofCluster(owner, revision, cluster);
    labels.put(Labels.COMPONENT, Labels.SUBMITTER);
    labels.put(Labels.ATTEMPT, Integer.toString(attempt));
    return labels;
  }
}
