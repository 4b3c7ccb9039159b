package dev.baton.submitter.cluster;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Background;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.deployment.ClusterClientJobClientAdapter;
import org.apache.flink.client.deployment.StandaloneClusterDescriptor;
import org.apache.flink.client.deployment.StandaloneClusterId;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.core.execution.JobClient;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JobClient that main() gets. Flink's own would start a REST client and poll hard for the
 * result just when the job is starting; this one asks for the result once there is one.
 */
public final class AttachedJobClient extends ClusterClientJobClientAdapter<StandaloneClusterId> {
  private static final Logger LOG = LoggerFactory.getLogger(AttachedJobClient.class);
  private static final long POLL_MILLIS = 1000;

  /**
   * From this many calls on, main() counts as polling the status. With fewer, it may only be
   * logging it.
   */
  private static final int CALLS_OF_A_POLL = 3;

  private final JobManagerClient jobManager;
  private final Runnable onWait;
  private final AtomicInteger statusCalls = new AtomicInteger();

  private AttachedJobClient(
      JobManagerClient jobManager,
      JobID job,
      Configuration client,
      ClassLoader loader,
      Runnable onWait)
      throws Exception {
    super(
        new StandaloneClusterDescriptor(client).retrieve(StandaloneClusterId.getInstance()),
        job,
        loader);
    this.jobManager = jobManager;
    this.onWait = onWait;
  }

  /**
   * Like Flink's executors, returns when the job can be talked to.
   *
   * @param onWait is called when main() waits for the job's result, or polls its status
   */
  public static JobClient awaitInitialized(
      JobManagerClient jobManager,
      Attempt attempt,
      Configuration cluster,
      ClassLoader loader,
      Runnable onWait)
      throws Exception {
    JobID job = JobID.fromHexString(attempt.jobId());
    awaitStatus(jobManager, job, status -> status != JobStatus.INITIALIZING);
    Configuration client = new Configuration(cluster);
    client.setString("high-availability.type", "NONE");
    client.set(RestOptions.ADDRESS, attempt.restAddress());
    client.set(RestOptions.PORT, attempt.restPort());
    jobManager.token().ifPresent(token -> client.set(ClusterToken.OPTION, token));
    return new AttachedJobClient(jobManager, job, client, loader, onWait);
  }

  @Override
  public CompletableFuture<JobStatus> getJobStatus() {
    if (statusCalls.incrementAndGet() >= CALLS_OF_A_POLL) {
      onWait.run();
    }
    return super.getJobStatus();
  }

  @Override
  public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
    onWait.run();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Background.start(
        "baton-job-result",
        () -> {
          try {
            awaitStatus(jobManager, getJobID(), JobStatus::isGloballyTerminalState);
            ended.complete(null);
          } catch (InterruptedException e) {
            ended.completeExceptionally(e);
          }
        });
    return ended.thenCompose(ignored -> super.getJobExecutionResult());
  }

  private static void awaitStatus(
      JobManagerClient jobManager, JobID job, Predicate<JobStatus> wanted)
      throws InterruptedException {
    while (!jobManager.isClosed()) {
      Thread.sleep(POLL_MILLIS);
      try {
        if (wanted.test(jobManager.status(job))) {
          return;
        }
      } catch (IOException e) {
        // An unreachable JobManager does not mean that the job has ended.
        LOG.debug("The job's status is unknown.", e);
      }
    }
    throw new InterruptedException("The submitter is closing");
  }
}
