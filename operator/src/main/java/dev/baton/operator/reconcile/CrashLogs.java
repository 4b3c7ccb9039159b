package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.decide.cluster.Crashes;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.ProcessExit;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.observe.workload.Redaction;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the end of the log of the last JobManager and the last TaskManager that crashed. */
final class CrashLogs {
  private static final Logger LOG = LoggerFactory.getLogger(CrashLogs.class);
  private static final int LINES = 300;
  private static final int CHARACTERS = 200_000;

  /** The log of an older crash has been kept already, or by an earlier leader. */
  private static final Duration RECENT = Duration.ofMinutes(2);

  private final Wiring wiring;
  private final Owner owner;
  private final Revisions revisions;
  private final Map<PodView.Role, Instant> kept = new EnumMap<>(PodView.Role.class);

  CrashLogs(Wiring wiring, Owner owner, Revisions revisions) {
    this.wiring = wiring;
    this.owner = owner;
    this.revisions = revisions;
  }

  void keep(FlinkResource resource, FlinkDeploymentStatus status, Observation seen, Instant now) {
    for (Cluster cluster : status.clusters()) {
      for (PodView pod : seen.cluster(cluster.number()).pods()) {
        ProcessExit exit = pod.lastExit();
        if (exit != null
            && pod.role() != PodView.Role.SUBMITTER
            && pod.deletionDue() == null
            && now.isBefore(exit.at().plus(RECENT))
            && exit.at().isAfter(kept.getOrDefault(pod.role(), Instant.EPOCH))) {
          kept.put(pod.role(), exit.at());
          // A session's log has the messages of jobs whose Secrets it knows nothing of.
          Redaction redaction =
              status.session() != null ? Redaction.STRICT : revisions.redaction(cluster.revision());
          wiring.podCalls().execute(() -> store(resource, pod, exit, redaction));
        }
      }
    }
  }

  private void store(FlinkResource resource, PodView pod, ProcessExit exit, Redaction redaction) {
    try {
      String text = redaction.log(read(pod));
      String component =
          pod.role() == PodView.Role.JOB_MANAGER ? Labels.JOB_MANAGER : Labels.TASK_MANAGER;
      ConfigMap log =
          LogConfigMap.of(
              resource,
              owner.crashLogName(component),
              Map.of(
                  "pod",
                  pod.name(),
                  "exit",
                  Crashes.describe(exit),
                  "at",
                  exit.at().toString(),
                  "log",
                  text.substring(Math.max(0, text.length() - CHARACTERS))));
      wiring.client().resource(log).createOr(existing -> existing.update());
    } catch (KubernetesClientException e) {
      LOG.info(
          "{}/{}: the log of {} was not kept: HTTP status {}",
          owner.namespace(),
          owner.name(),
          pod.name(),
          e.getCode());
    }
  }

  /** The kubelet restarts the container at about this time, and only then has a previous one. */
  private String read(PodView pod) {
    var container =
        wiring
            .client()
            .pods()
            .inNamespace(owner.namespace())
            .withName(pod.name())
            .inContainer(PodTemplates.MAIN_CONTAINER);
    Pod live =
        wiring
            .client()
            .pods()
            .inNamespace(owner.namespace())
            .withField("metadata.name", pod.name())
            .list()
            .getItems()
            .stream()
            .findFirst()
            .orElse(null);
    boolean stillEnded =
        live != null
            && Pods.main(live)
                .filter(status -> status.getState().getTerminated() != null)
                .isPresent();
    return Objects.toString(
        (stillEnded ? container : container.terminated()).tailingLines(LINES).getLog(), "");
  }
}
