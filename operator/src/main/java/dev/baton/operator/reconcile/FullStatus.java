package dev.baton.operator.reconcile;

import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.AutoscalerState;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Bottleneck;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.ChosenParallelism;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.Drain;
import dev.baton.api.status.DroppedState;
import dev.baton.api.status.End;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.HandledSnapshotRequests;
import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.JobSize;
import dev.baton.api.status.JobStatus;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Launch;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.PassedCheck;
import dev.baton.api.status.PastRevision;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.ReconciliationStatus;
import dev.baton.api.status.Rescale;
import dev.baton.api.status.Retention;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.ScalingCeiling;
import dev.baton.api.status.ScalingFloor;
import dev.baton.api.status.ScalingKind;
import dev.baton.api.status.ScalingStep;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.SessionMembership;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.api.status.SnapshotsStatus;
import dev.baton.api.status.StagedState;
import dev.baton.api.status.Standby;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.StatusCondition;
import dev.baton.api.status.StepTimes;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.api.status.Storage;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.api.status.Sweep;
import dev.baton.api.status.TaskManagers;
import dev.baton.api.status.Undone;
import dev.baton.api.status.Version;
import dev.baton.api.status.VertexLoad;
import dev.baton.api.status.Watch;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A status with every field set. A CRD that stores it can store any status of this release. */
public final class FullStatus {
  private FullStatus() {}

  public static FlinkDeploymentStatus sample() {
    Instant at = Instant.parse("2026-01-01T00:00:00.123Z");
    String id = "0123456789abcdef0123456789abcdef";
    // A nonce is the user's: it may be negative, or a time in nanoseconds.
    Version version = new Version("revision", -1L, 1_767_225_600_123_456_789L);
    Attempt attempt = new Attempt(2, 2, id, Purpose.UPGRADE, version);
    RetryState retry = new RetryState(1, 1, "Reason", "Message", at);
    StartProblem problem = new StartProblem("Reason", "Message", at);
    SessionClusterRef host = new SessionClusterRef("uid", 1, "revision");
    CompletedSnapshot snapshot = new CompletedSnapshot("path", id, at, at, 1L, 1L);
    Origin origin = new Origin(OriginKind.PATH, "path", true, ChangedQueryState.DROP);
    Run run =
        new Run(
            attempt,
            new Launch(
                at,
                "pod",
                "process",
                new StoredSnapshot("path", 1),
                true,
                Checkpointing.PERIODIC,
                1,
                "name",
                true,
                List.of(id),
                new StepTimes(at, at, at, at),
                "revision",
                "program",
                new JobTraits(true, true, true, List.of("source"), 1, List.of(id), true),
                ChangedQueryState.DROP),
            new Storage("checkpoints", "stops", "archive", true, List.of("directory")),
            new Progress(at, at, 1L, "warning", true, at, true, "job"),
            new Stop(StopMethod.SAVEPOINT, 1, id, "directory", at, true, retry, at, at, true),
            new End(Outcome.STOPPED, "Message", at, 1, "path", true),
            new Rescale("revision", at, true));
    return new FlinkDeploymentStatus(
        1,
        List.of(new StatusCondition(StatusCondition.READY, "True", "Reason", "Message", 1, at)),
        "Phase",
        true,
        "Reason",
        new JobStatus("RUNNING", id, "name", "1", "1", "path"),
        2,
        List.of(
            new Cluster(
                2, "revision", ClusterState.UP, 1, host, 1, true, 1, List.of("node"), true)),
        new Candidate(
            attempt,
            origin,
            true,
            at,
            "pod",
            at,
            at,
            problem,
            new StagedState(at, 1L, StopMethod.CHECKPOINT),
            1),
        run,
        new Fallback(run, at),
        retry,
        retry,
        true,
        new Session(
            List.of(new OpenCluster(1, version, "process", at)),
            1,
            new NextCluster(2, version, true, at, problem),
            version),
        new SessionMembership(host, retry, at),
        "STABLE",
        "READY",
        new ReconciliationStatus("DEPLOYED"),
        "Error",
        TaskManagers.of(1, "uid", 2),
        new SnapshotsStatus(
            new HandledSnapshotRequests(-1L, 1_767_225_600_123_456_789L, "annotation", at, at),
            1,
            List.of(new PendingSnapshotResource(1, SnapshotTriggerType.UPGRADE, true, snapshot)),
            new SnapshotOperation(
                "name", "uid", 1, id, id, "directory", true, at, snapshot, "Error", at)),
        new Retention(
            List.of("directory"),
            1,
            "directory",
            at,
            1,
            new Sweep(
                1,
                "revision",
                at,
                1,
                1,
                List.of("directory"),
                List.of("path"),
                "directory",
                List.of("path"),
                true),
            id,
            List.of("path"),
            at,
            retry,
            List.of(new DroppedState(1, List.of("path"), at, true))),
        "uid",
        new HandledStartRequests(List.of("1"), List.of("1"), -1L, List.of("name")),
        Map.of("spec.job.upgradeMode", "SAVEPOINT"),
        new Standby(attempt.withPurpose(Purpose.REVERT), at, "pod", true),
        new Watch(version, "Refusal"),
        new Undone(version, origin, "Message", id, true, 1, true),
        List.of(new PastRevision("revision", at, "path", "Reason")),
        new PassedCheck(1, "Message", 1),
        new Drain(1, List.of("node"), true, at, true, retry),
        autoscaling(id, at, retry),
        "revision");
  }

  private static Autoscaling autoscaling(String id, Instant at, RetryState retry) {
    JobSize size = new JobSize(List.of(new ChosenParallelism(id, 1)), 1);
    ScalingStep step =
        new ScalingStep(
            ScalingKind.GROW, size, size, "Message", at, true, 1, at, new Bottleneck(id, 1, 0.5));
    return new Autoscaling(
        AutoscalerState.BALANCED,
        "Message",
        size,
        step,
        step,
        List.of(new VertexLoad(id, "name", 1, 1, 1, 1L, "Limit")),
        at,
        List.of(new ScalingCeiling(id, 1, at, "Cause")),
        List.of(new ScalingFloor(1, new Bottleneck(id, 1, 0.5), at)),
        at,
        at,
        1,
        retry,
        true,
        -1L);
  }
}
