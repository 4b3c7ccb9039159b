package dev.baton.operator.observe.session;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a session job learns of its session. */
public final class SessionReader {

  private final KubernetesClient client;
  private final SessionBoard board;
  private final Owner job;

  private @Nullable SessionView view;
  private @Nullable String absence;
  private boolean notReconciled;

  public SessionReader(KubernetesClient client, SessionBoard board, Owner job) {
    this.client = client;
    this.board = board;
    this.job = job;
  }

  /** Reads the session once at the start of a pass, so that the whole pass sees the same state. */
  public void refresh() {
    view = board.read(job).orElse(null);
    FlinkDeployment live = view == null ? live() : null;
    boolean hasJob = live != null && live.getSpec() != null && live.getSpec().job() != null;
    notReconciled = live != null && !hasJob;
    String named = "spec.deploymentName names the FlinkDeployment " + job.session();
    if (live == null) {
      absence = named + ", which does not exist. Create it, without spec.job.";
    } else if (hasJob) {
      absence = named + ", which has a job of its own. A session cluster has no spec.job.";
    } else {
      absence =
          named
              + ", which this operator has not taken up. Check that both match its labelSelector.";
    }
  }

  public @Nullable SessionView view() {
    return view;
  }

  /** Whether the session exists, but has had no pass in this process. */
  public boolean notReconciled() {
    return notReconciled;
  }

  public SessionRole.SessionJob hosts() {
    return view != null
        ? view.hosts()
        : new SessionRole.SessionJob(null, List.of(), String.valueOf(absence));
  }

  public List<Pod> flinkPods(SessionClusterRef host) {
    return view == null ? List.of() : view.flinkPods(host);
  }

  /**
   * Whether a session's cluster has no pods and can get none. Its absence from the session's status
   * is not enough, because a session that was removed by force leaves its pods behind.
   */
  public boolean gone(SessionClusterRef host, Instant now) {
    if (view != null && records(view.owner().uid(), view.status(), host)) {
      return false;
    }
    FlinkDeployment live = live();
    if (live != null && records(live.getMetadata().getUid(), live.statusOrNew(), host)) {
      return false;
    }
    Map<String, String> labels =
        Map.of(Labels.OWNER_UID, host.uid(), Labels.CLUSTER, String.valueOf(host.cluster()));
    return client
            .apps()
            .statefulSets()
            .inNamespace(job.namespace())
            .withLabels(labels)
            .list()
            .getItems()
            .stream()
            .allMatch(set -> set.isMarkedForDeletion() || set.getSpec().getReplicas() == 0)
        && client.pods().inNamespace(job.namespace()).withLabels(labels).list().getItems().stream()
            .allMatch(pod -> Pods.keptOnlyByFinalizer(pod, now));
  }

  private static boolean records(String uid, FlinkDeploymentStatus status, SessionClusterRef host) {
    return uid.equals(host.uid()) && status.cluster(host.cluster()).isPresent();
  }

  private @Nullable FlinkDeployment live() {
    String name = job.session();
    return name == null || !name.matches("[a-z0-9.-]+")
        ? null
        : client.resources(FlinkDeployment.class).inNamespace(job.namespace()).withName(name).get();
  }
}
