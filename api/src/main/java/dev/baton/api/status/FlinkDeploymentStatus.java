package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Everything that Baton knows about a deployment, written before it acts. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record FlinkDeploymentStatus(
    @JsonPropertyDescription(
            "The generation of the spec that the conditions describe; -1 until Baton has seen"
                + " the resource.")
        @Min(-1)
        @Max(9e15)
        long observedGeneration,
    @JsonPropertyDescription(
            "Ready, and Reconciling while Baton is at work or Stalled while it needs a "
                + "person.")
        List<StatusCondition> conditions,
    @JsonPropertyDescription(
            "The step that Baton is at, for people: Preparing, Checking, Stopping, Fencing, "
                + "Locating, Releasing, Proving, Running, Rescaling, Moving, Waiting, Suspended, Finished, Failed or "
                + "Deleting.")
        @PrinterColumn(name = "PHASE")
        @Nullable String phase,
    @JsonPropertyDescription("Whether the Ready condition is true, for kubectl get.")
        @PrinterColumn(name = "READY")
        boolean ready,
    @JsonPropertyDescription("The reason of the Ready condition, for kubectl get.")
        @PrinterColumn(name = "REASON")
        @Nullable String reason,
    @JsonPropertyDescription("The job as Flink last reported it.") @Nullable JobStatus jobStatus,
    @JsonPropertyDescription(
            "The last number given to an attempt or a cluster. Numbers are never used again.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int sequence,
    @JsonPropertyDescription("The Flink clusters that may have pods.") List<Cluster> clusters,
    @JsonPropertyDescription("The attempt that is being prepared. It has not run.")
        @Nullable Candidate candidate,
    @JsonPropertyDescription(
            "The last attempt that may have run. Its snapshots are the newest state.")
        @Nullable Run current,
    @JsonPropertyDescription(
            "What a rollback returns to, kept until the current attempt is proven.")
        @Nullable Fallback fallback,
    @JsonPropertyDescription(
            "Why the current spec could not be put in place, and when it is tried again.")
        @Nullable RetryState upgradeFailure,
    @JsonPropertyDescription(
            "How often the job or its recovery has failed in a row, and when it is tried "
                + "again.")
        @Nullable RetryState recoveryFailure,
    @JsonPropertyDescription("Whether the job is down because the spec asked for it.")
        boolean suspended,
    @JsonPropertyDescription("For a session cluster: what its clusters are for.")
        @Nullable Session session,
    @JsonPropertyDescription("For a session job: how it stands with its session.")
        @Nullable SessionMembership tenancy,
    @JsonPropertyDescription(
            "As in the Apache operator: CREATED, SUSPENDED, UPGRADING, DEPLOYED, STABLE, ROLLING_BACK, ROLLED_BACK, FAILED or DELETING.")
        @Nullable String lifecycleState,
    @JsonPropertyDescription(
            "As in the Apache operator: READY, DEPLOYED_NOT_READY, DEPLOYING, MISSING or ERROR.")
        @Nullable String jobManagerDeploymentStatus,
    @JsonPropertyDescription("As in the Apache operator: whether the spec is deployed.")
        @Nullable ReconciliationStatus reconciliationStatus,
    @JsonPropertyDescription("The message of the conditions while something is wrong.")
        @Nullable String error,
    @JsonPropertyDescription("The TaskManagers, for kubectl scale and for autoscalers.")
        @Nullable TaskManagers taskManager,
    @JsonPropertyDescription("The snapshots that the job is asked for.")
        @Nullable SnapshotsStatus snapshots,
    @JsonPropertyDescription("How far the deletion of old state has come.")
        @Nullable Retention retention,
    @JsonPropertyDescription(
            "The UID of the resource that this status was written for. Under any other it is not believed.")
        @Nullable String uid,
    @JsonPropertyDescription("The nonces and initial snapshots that the job has run under.")
        @Nullable HandledStartRequests actedOn,
    @JsonPropertyDescription(
            "What the last valid spec said about how to treat the job. It holds while the spec is invalid.")
        @Nullable Map<String, String> acceptedSettings,
    @JsonPropertyDescription("The submitter that holds the old version's job during an upgrade.")
        @Nullable Standby standby,
    @JsonPropertyDescription("The watch over a new version, for as long as it lasts.")
        @Nullable Watch watch,
    @JsonPropertyDescription("The spec's version, if it has failed and was undone.")
        @Nullable Undone undone,
    @JsonPropertyDescription("How the last ten earlier revisions fared, the oldest first.")
        @Nullable List<PastRevision> history,
    @JsonPropertyDescription(
            "For a resource with spec.job.checkAgainst: that the check has passed.")
        @Nullable PassedCheck passedCheck,
    @JsonPropertyDescription("The move away from nodes that are being drained.")
        @Nullable Drain drain,
    @JsonPropertyDescription("What the autoscaler has measured and chosen.")
        @Nullable Autoscaling autoscaling,
    @JsonPropertyDescription(
            "The revision that the last valid spec names, given what its ConfigMaps and Secrets hold.")
        @Nullable String specRevision)
    implements FlinkDeploymentStatusBuilder.With {

  /** The status of a resource that Baton has not seen yet. */
  public static final FlinkDeploymentStatus NEW = blank(-1);

  public FlinkDeploymentStatus {
    conditions = conditions == null ? List.of() : List.copyOf(conditions);
    clusters = clusters == null ? List.of() : List.copyOf(clusters);
  }

  /** A status that records nothing. */
  public static FlinkDeploymentStatus blank(long observedGeneration) {
    return blank(observedGeneration, 0, null);
  }

  /** A status that records only which numbers are used up, and whether it is a session's. */
  public static FlinkDeploymentStatus blank(
      long observedGeneration, int sequence, @Nullable Session session) {
    return FlinkDeploymentStatusBuilder.builder()
        .observedGeneration(observedGeneration)
        .sequence(sequence)
        .session(session)
        .build();
  }

  /** Whether a job has run, and the record of where its state lies has since been removed. */
  public boolean lacksItsRun() {
    return jobStatus != null && current == null;
  }

  public Optional<Cluster> cluster(int number) {
    return clusters.stream().filter(cluster -> cluster.number() == number).findFirst();
  }

  public Optional<Cluster> clusterUnlessRetired(int number) {
    return cluster(number).filter(cluster -> cluster.state() != ClusterState.RETIRED);
  }

  /**
   * The number of the cluster that serves: for a session, the one on which its jobs belong, and for
   * a job, that of its current run. Null if there is none.
   *
   * @param counts a further condition on a job's current run, such as that it has not ended
   */
  public @Nullable Integer servingCluster(Predicate<Run> counts) {
    if (session != null) {
      return session.serving();
    }
    return current != null && counts.test(current) ? current.attempt().cluster() : null;
  }

  public Optional<StatusCondition> condition(String type) {
    return conditions.stream().filter(condition -> condition.type().equals(type)).findFirst();
  }

  /**
   * The nonces that have been acted on. If a stored status lacks them, only those of the running
   * version are known.
   */
  public HandledStartRequests actedOnSoFar() {
    return actedOn != null
        ? actedOn
        : current == null
            ? HandledStartRequests.NOTHING
            : HandledStartRequests.upTo(current.attempt().version());
  }
}
