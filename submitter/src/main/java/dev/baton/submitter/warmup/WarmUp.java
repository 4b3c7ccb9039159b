package dev.baton.submitter.warmup;

import static java.util.Objects.requireNonNull;

import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.cluster.Submission;
import dev.baton.submitter.gate.Gate;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.storage.JobArchive;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the jars ahead, runs the throw-away job once, and clears up after it. Nothing waits for it
 * but the operator.
 */
public final class WarmUp {
  /** DONE says nothing of success: a cold cluster works too. */
  public enum State {
    NONE,
    RUNNING,
    DONE
  }

  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
  private static final Duration RUN_LIMIT = Duration.ofSeconds(45);
  private static final Duration CLEAR_UP_LIMIT = Duration.ofSeconds(20);
  private static final Duration ARCHIVE_LIMIT = Duration.ofSeconds(15);
  private static final long POLL_MILLIS = 100;

  private final Gate gate;
  private final JobManagerClient jobManager;
  private final boolean sharedCluster;
  private final AtomicReference<State> state = new AtomicReference<>(State.NONE);
  private final CountDownLatch abandoned = new CountDownLatch(1);

  public WarmUp(Gate gate, JobManagerClient jobManager, boolean sharedCluster) {
    this.sharedCluster = sharedCluster;
    this.gate = gate;
    this.jobManager = jobManager;
  }

  public State state() {
    return requireNonNull(state.get());
  }

  public void start(int slots) {
    if (state.compareAndSet(State.NONE, State.RUNNING)) {
      Background.start(
          "baton-warm-up",
          () -> {
            try {
              run(slots);
            } catch (Exception | LinkageError e) {
              LOG.warn("The warm-up failed, so the job may start more slowly.", e);
            } finally {
              state.set(State.DONE);
            }
          });
    }
  }

  /** Makes way for the real job, which Flink gives the slots as they come free. Returns at once. */
  public void abandon() {
    abandoned.countDown();
  }

  private void run(int slots) throws Exception {
    BuiltGraph real = gate.awaitBuilt().graph().orElse(null);
    if (real == null || abandoned.getCount() == 0) {
      return;
    }
    try {
      gate.ship(real);
    } catch (IOException e) {
      LOG.warn("The jars cannot be sent ahead, so they go with the job.", e);
    }
    if (slots == 0) {
      return;
    }
    JobGraph graph = WarmUpJob.build(real, real.sharedJar(), slots);
    JobID job = graph.getJobID();
    if (abandoned.getCount() == 0) {
      return;
    }
    long start = System.nanoTime();
    try {
      jobManager.submit(Submission.of(graph));
      JobStatus status = null;
      while (!isOver(status)
          && System.nanoTime() - start < RUN_LIMIT.toNanos()
          && !abandoned.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        status = jobManager.status(job);
      }
      LOG.info(
          "The warm-up job is {} after {} ms.", status, (System.nanoTime() - start) / 1_000_000);
      if (status == JobStatus.FAILED) {
        StorageProbe.missingJar(jobManager.get("/jobs/" + job + "/exceptions").toString())
            .ifPresent(gate::refuse);
      }
    } finally {
      clearUp(job, real.directories().archive());
    }
  }

  private void clearUp(JobID job, @Nullable String archiveDirectory) throws InterruptedException {
    boolean over =
        within(
            CLEAR_UP_LIMIT,
            "end",
            () -> {
              if (isOver(jobManager.status(job))) {
                return true;
              }
              jobManager.cancel(job);
              return false;
            });
    if (!over) {
      return;
    }
    if (archiveDirectory != null) {
      // It is written after the job has ended; reading it also loads what a search will need.
      within(
          ARCHIVE_LIMIT,
          "leave its archive",
          () -> JobArchive.read(archiveDirectory, job.toHexString()).isPresent());
      Path archive = new Path(archiveDirectory, job.toHexString());
      within(
          Duration.ZERO, "lose its archive", () -> archive.getFileSystem().delete(archive, false));
    }
    within(
        CLEAR_UP_LIMIT,
        "free its slots",
        () -> {
          JsonNode overview = jobManager.get("/overview");
          return sharedCluster
              || abandoned.getCount() == 0
              || overview.path("slots-available").asInt() == overview.path("slots-total").asInt();
        });
  }

  private static boolean isOver(@Nullable JobStatus status) {
    return status != null && status.isGloballyTerminalState();
  }

  private static boolean within(Duration limit, String goal, Callable<Boolean> reached)
      throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      Exception failure = null;
      try {
        if (reached.call()) {
          return true;
        }
      } catch (Exception e) {
        failure = e;
      }
      if (System.nanoTime() - start >= limit.toNanos()) {
        LOG.warn("The warm-up job did not {}.", goal, failure);
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }
}
