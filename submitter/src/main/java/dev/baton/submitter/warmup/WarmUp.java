package dev.baton.submitter.warmup;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess.CHECKPOINT_SHARED_STATE_DIR;
import static org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess.CHECKPOINT_TASK_OWNED_STATE_DIR;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.cluster.TemporaryJob;
import dev.baton.submitter.gate.Failure;
import dev.baton.submitter.gate.Gate;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.report.Causes;
import dev.baton.submitter.staging.Staging;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Uploads the job's jars, runs the warm-up job once, and cleans up after it. Only the operator
 * waits for it: the submitter accepts a release at any time.
 */
public final class WarmUp {
  /** DONE does not mean that it succeeded. A failure that matters fails the attempt. */
  public enum State {
    NONE,
    RUNNING,
    DONE
  }

  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
  private static final Duration RUN_LIMIT = Duration.ofSeconds(45);

  /** A job that has to finish gets longer, since only a busy node may be what holds it up. */
  private static final Duration REQUIRED_RUN_LIMIT = Duration.ofMinutes(2);

  /** This is less than the pod's grace period. */
  private static final Duration TERMINATION_LIMIT = Duration.ofSeconds(3);

  private final Gate gate;
  private final JobManagerClient jobManager;
  private final Staging staging;
  private final boolean sharedCluster;
  private final boolean standsBy;
  private final UntestedFlink untested;
  private final AtomicReference<State> state = new AtomicReference<>(State.NONE);
  private final CountDownLatch abandoned = new CountDownLatch(1);
  private final CountDownLatch done = new CountDownLatch(1);
  private volatile boolean besideOthers;

  public WarmUp(Gate gate, JobManagerClient jobManager, Staging staging, Attempt attempt) {
    this.staging = staging;
    this.standsBy = attempt.defersRecord();
    this.sharedCluster = attempt.sharedCluster();
    this.untested = new UntestedFlink(gate, attempt);
    this.gate = gate;
    this.jobManager = jobManager;
  }

  public State state() {
    return requireNonNull(state.get());
  }

  /** Whether the job must not be released without it, even if there is no job to replace. */
  public boolean required() {
    return untested.applies();
  }

  /**
   * Begins, unless it has before.
   *
   * @param mustFinish whether the attempt fails if the job does not finish
   * @param needsStorage whether the attempt fails if a pod cannot read the state directories
   * @param besideOldJobAs if the old job runs on the same cluster, the id by which the operator can
   *     cancel the warm-up
   */
  public void start(
      int slots, boolean mustFinish, boolean needsStorage, @Nullable JobID besideOldJobAs) {
    if (state.compareAndSet(State.NONE, State.RUNNING)) {
      besideOthers = sharedCluster || besideOldJobAs != null;
      Background.start(
          "baton-warm-up",
          () -> {
            try {
              run(slots, mustFinish, needsStorage, besideOldJobAs);
            } catch (Exception | LinkageError e) {
              LOG.warn("The warm-up failed.", e);
              untested.refuse("the warm-up failed", e);
              if (mustFinish) {
                gate.refuse(Failure.Kind.WARM_UP, Causes.describe(e));
              }
            } finally {
              state.set(State.DONE);
              done.countDown();
            }
          });
    }
  }

  /** Makes way for the real job, which Flink gives the slots as they come free. Returns at once. */
  public void abandon() {
    abandoned.countDown();
  }

  /** Ends a job that would outlive this pod on a cluster where others need its slots. */
  public void endBeforeTermination() {
    if (besideOthers) {
      abandon();
      try {
        boolean unusedEnded = done.await(TERMINATION_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void run(
      int slots, boolean mustFinish, boolean needsStorage, @Nullable JobID besideOldJobAs)
      throws Exception {
    BuiltGraph real = gate.awaitBuilt().graph().orElse(null);
    if (real == null || abandoned.getCount() == 0) {
      return;
    }
    try {
      gate.uploadJars(real);
    } catch (IOException e) {
      LOG.warn("The jars cannot be sent ahead, so they go with the job.", e);
    }
    if (standsBy) {
      staging.notePlacementOfRunningJob();
    } else {
      makeDirectories(real);
    }
    if (slots == 0 && !required()) {
      return;
    }
    untested.requireGuard(jobManager);
    JobGraph graph = WarmUpJob.build(real, real.sharedJar(), Math.max(1, slots), needsStorage);
    if (besideOldJobAs != null) {
      graph.setJobID(besideOldJobAs);
    }
    JobID job = graph.getJobID();
    if (abandoned.getCount() == 0) {
      return;
    }
    Duration limit = mustFinish ? REQUIRED_RUN_LIMIT : RUN_LIMIT;
    long start = System.nanoTime();
    try {
      jobManager.submit(graph, graph.getUserJars());
      JobStatus status = null;
      // A job that is cancelled at once needs no slot, and still leaves an archive.
      while (slots > 0
          && !hasEnded(status)
          && System.nanoTime() - start < limit.toNanos()
          && !abandoned.await(TemporaryJob.POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        status = jobManager.status(job);
      }
      LOG.info(
          "The warm-up job is {} after {} ms.", status, (System.nanoTime() - start) / 1_000_000);
      if (slots > 0 && status != JobStatus.FINISHED) {
        didNotFinish(job, status, mustFinish);
      } else if (slots > 0) {
        askAsTheOperatorWill(job);
      }
    } finally {
      cleanUp(new TemporaryJob(jobManager, graph), real);
    }
  }

  /** Flink makes these while the job is down, with several requests to an object store for each. */
  private static void makeDirectories(BuiltGraph real) {
    String checkpoints = real.directories().checkpoints();
    if (checkpoints == null) {
      return;
    }
    try {
      Path directory = new Path(checkpoints);
      FileSystem storage = directory.getFileSystem();
      if (storage.isDistributedFS()) {
        storage.mkdirs(new Path(directory, CHECKPOINT_SHARED_STATE_DIR));
        storage.mkdirs(new Path(directory, CHECKPOINT_TASK_OWNED_STATE_DIR));
      }
    } catch (IOException | RuntimeException e) {
      LOG.info("Flink will make the job's directories itself: {}", e.toString());
    }
  }

  /** The JobManager's first answer to each of these would take CPU from the real job's start. */
  private void askAsTheOperatorWill(JobID job) {
    try {
      for (String path :
          Arrays.asList("/jobs/overview", "/taskmanagers", "/jobs/" + job + "/checkpoints")) {
        jobManager.get(path);
      }
    } catch (IOException e) {
      LOG.debug("The JobManager's REST handlers stay cold: {}", e.toString());
    }
  }

  private void didNotFinish(JobID job, @Nullable JobStatus status, boolean mustFinish)
      throws IOException {
    JsonNode exceptions = jobManager.get("/jobs/" + job + "/exceptions");
    StorageProbe.missingJar(exceptions.toString())
        .ifPresent(message -> gate.refuse(Failure.Kind.PROGRAM, message));
    StorageProbe.unreadableStorage(exceptions.toString())
        .ifPresent(message -> gate.refuse(Failure.Kind.STORAGE, message));
    String outcome = "a job that takes and restores a checkpoint was " + status + " in the end";
    untested.refuse(outcome);
    if (mustFinish) {
      String trace = exceptions.at("/exceptionHistory/entries/0/stacktrace").asText();
      String cause = trace.replaceFirst("(?s).*\\nCaused by: ", "").replaceFirst("(?s)\\n.*", "");
      gate.refuse(Failure.Kind.WARM_UP, outcome + (cause.isEmpty() ? "" : ", after " + cause));
    }
  }

  private void cleanUp(TemporaryJob job, BuiltGraph real) throws InterruptedException {
    if (!job.end()) {
      untested.refuse("the warm-up job could not be cancelled");
      return;
    }
    String archive = real.directories().archive();
    if (archive != null && !job.deleteArchive(archive)) {
      untested.lacksArchive(real);
    }
    job.awaitFreeSlots(() -> besideOthers || abandoned.getCount() == 0);
  }

  private static boolean hasEnded(@Nullable JobStatus status) {
    return status != null && status.isGloballyTerminalState();
  }
}
