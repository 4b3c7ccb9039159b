package dev.baton.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Instant;
import java.util.Optional;

/** The JobManager that serves a job, as the API server can reach it. */
public record JobManagerPod(LiveJob job, Pod pod) {
  public static Optional<JobManagerPod> of(LiveJob job) {
    return job.pods(Labels.JOB_MANAGER, true).stream()
        .filter(Readiness::isPodReady)
        .findFirst()
        .map(pod -> new JobManagerPod(job, pod));
  }

  public String scheme() {
    return pod.getMetadata().getLabels().containsKey(Labels.REST_TLS) ? "https" : "http";
  }

  public int port() {
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getPorts().stream())
        .filter(port -> "rest".equals(port.getName()))
        .findFirst()
        .orElseThrow()
        .getContainerPort();
  }

  /**
   * When the job's newest complete checkpoint was triggered. Flink is asked, because the operator
   * does not update status while a job just runs.
   */
  public Optional<Instant> newestCheckpoint(String jobId) {
    String statistics =
        job.client()
            .raw(
                "/api/v1/namespaces/"
                    + job.namespace()
                    + "/pods/"
                    + scheme()
                    + ":"
                    + pod.getMetadata().getName()
                    + ":"
                    + port()
                    + "/proxy/jobs/"
                    + jobId
                    + "/checkpoints");
    return Optional.ofNullable(statistics)
        .map(
            text ->
                job.client()
                    .getKubernetesSerialization()
                    .unmarshal(text, JsonNode.class)
                    .at("/latest/completed/trigger_timestamp"))
        .filter(JsonNode::isNumber)
        .map(millis -> Instant.ofEpochMilli(millis.asLong()));
  }
}
