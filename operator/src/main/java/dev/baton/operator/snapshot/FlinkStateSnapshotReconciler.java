package dev.baton.operator.snapshot;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.snapshot.JobReference;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.SnapshotValidator;
import dev.baton.operator.render.SnapshotManifests;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a FlinkStateSnapshot's labels and finalizer. It also writes the status of one that names an
 * existing snapshot, is invalid, or has no job. The job's reconciler writes every other status.
 */
@ControllerConfiguration(
    name = "baton-snapshots",
    generationAwareEventProcessing = false,
    triggerReconcilerOnAllEvents = true)
@GradualRetry(maxAttempts = -1, initialInterval = 500, intervalMultiplier = 2, maxInterval = 10_000)
public final class FlinkStateSnapshotReconciler implements Reconciler<FlinkStateSnapshot> {
  /** No event tells a snapshot that its job has come or gone. */
  private static final Duration RECHECK_INTERVAL = Duration.ofSeconds(15);

  private final KubernetesClient client;
  private final SnapshotWriter writer;

  public FlinkStateSnapshotReconciler(KubernetesClient client) {
    this.client = client;
    this.writer = new SnapshotWriter(client);
  }

  @Override
  public UpdateControl<FlinkStateSnapshot> reconcile(
      FlinkStateSnapshot snapshot, Context<FlinkStateSnapshot> context) {
    try {
      return !context.isPrimaryResourceDeleted() && advance(snapshot)
          ? UpdateControl.<FlinkStateSnapshot>noUpdate().rescheduleAfter(RECHECK_INTERVAL)
          : UpdateControl.noUpdate();
    } catch (KubernetesClientException e) {
      // The change that caused the conflict triggers another pass.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
      return UpdateControl.noUpdate();
    }
  }

  /** Makes at most one write, and returns whether the snapshot waits for its job. */
  private boolean advance(FlinkStateSnapshot snapshot) {
    FlinkStateSnapshotSpec spec = snapshot.getSpec();
    FlinkStateSnapshotStatus status = snapshot.statusOrNew();
    String invalid =
        spec == null
            ? "This release of Baton cannot read the spec."
            : SnapshotValidator.validate(spec).errors().stream()
                .map(Finding::toString)
                .collect(Collectors.joining(" "));
    if (!invalid.isEmpty()) {
      if (!writer.setMetadata(snapshot, Map.of(), false)) {
        writer.report(snapshot, status.givenUp(SnapshotState.FAILED, invalid));
      }
      return false;
    }
    if (snapshot.isMarkedForDeletion()) {
      boolean keepFinalizer =
          snapshot.hasFinalizer(SnapshotManifests.FINALIZER)
              && hasOrGetsData(snapshot)
              && canDispose(job(snapshot));
      writer.setMetadata(snapshot, Map.of(), keepFinalizer);
      return keepFinalizer;
    }
    boolean takenByBaton = spec.existingPath() == null || status.jobId() != null;
    if (writer.setMetadata(
            snapshot, SnapshotManifests.labels(snapshot), spec.disposesOnDelete() && takenByBaton)
        || status.isFinal()) {
      return false;
    }
    if (spec.existingPath() != null) {
      writer.report(
          snapshot, status.withState(SnapshotState.COMPLETED).withPath(spec.existingPath()));
      return false;
    }
    reportMissingJob(snapshot);
    return true;
  }

  /**
   * A job may be applied after its snapshot, so the snapshot is abandoned only if its job has
   * existed and was deleted.
   */
  private void reportMissingJob(FlinkStateSnapshot snapshot) {
    FlinkStateSnapshotStatus status = snapshot.statusOrNew();
    JobReference reference = Objects.requireNonNull(snapshot.getSpec().jobReference());
    String named = "The " + reference.kindOrDefault() + " " + reference.name();
    FlinkResource job = job(snapshot);
    if (job == null) {
      writer.report(
          snapshot,
          status.triggerId() != null
                  || snapshot.getMetadata().getLabels().containsKey(SnapshotManifests.SERIAL)
              ? status.givenUp(SnapshotState.ABANDONED, named + " was deleted.")
              : status.waiting(named + " does not exist."));
    } else if (job instanceof FlinkDeployment deployment
        && deployment.getSpec() != null
        && deployment.getSpec().job() == null) {
      writer.report(
          snapshot,
          status.givenUp(
              SnapshotState.FAILED,
              named
                  + " is a session cluster. Name one of its jobs, with the kind FlinkSessionJob."));
    }
  }

  private static boolean hasOrGetsData(FlinkStateSnapshot snapshot) {
    FlinkStateSnapshotStatus status = snapshot.statusOrNew();
    return snapshot.getSpec().disposesOnDelete()
        && status.jobId() != null
        && (status.state() == SnapshotState.COMPLETED
            || status.state() == SnapshotState.IN_PROGRESS);
  }

  /**
   * Only a job's own pods reach its storage. Without a job the data stays, as it does when a
   * namespace is deleted.
   */
  private static boolean canDispose(@Nullable FlinkResource job) {
    return job != null && !job.isMarkedForDeletion() && job.statusOrNew().current() != null;
  }

  private @Nullable FlinkResource job(FlinkStateSnapshot snapshot) {
    JobReference reference = snapshot.getSpec().jobReference();
    if (reference == null) {
      return null;
    }
    Class<? extends FlinkResource> kind =
        reference.kindOrDefault().equals(JobReference.SESSION_JOB)
            ? FlinkSessionJob.class
            : FlinkDeployment.class;
    return client
        .resources(kind)
        .inNamespace(snapshot.getMetadata().getNamespace())
        .withName(reference.name())
        .get();
  }
}
