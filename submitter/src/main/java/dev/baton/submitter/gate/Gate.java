package dev.baton.submitter.gate;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.attempt.Release;
import dev.baton.submitter.check.QueryState;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.cluster.Submission;
import dev.baton.submitter.cluster.TemporaryJob;
import dev.baton.submitter.cluster.UploadedJars;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.program.FlinkVersion;
import dev.baton.submitter.report.Causes;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.report.Secrets;
import dev.baton.submitter.restore.BackendFactory;
import dev.baton.submitter.restore.MergeByImport;
import dev.baton.submitter.restore.StagingDirectory;
import dev.baton.submitter.storage.AttemptRecords;
import dev.baton.submitter.storage.StorageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds back the job that main() executes until the operator releases it, and then submits it. The
 * phase changes only here, and the job has no other way to reach Flink.
 */
public final class Gate {
  private static final Logger LOG = LoggerFactory.getLogger(Gate.class);
  private static final int MAX_WARNINGS = 8;
  private static final Pattern WRAPPED_FLINK = Pattern.compile("(1\\.20|2\\.2|2\\.3)\\..*");
  private static final String COLLECT_REFUSAL =
      "main() begins with a job that hands it records, as executeAndCollect() does, and a resource runs one job. Read them without Flink, or in the one job. If this is that job, set spec.submitter.keepAlive.";

  private final JobManagerClient jobManager;
  private final Secrets secrets;
  private final Attempt attempt;
  private final AttemptRecords records;
  private final CountDownLatch mainEnded = new CountDownLatch(1);
  private volatile @Nullable UploadedJars uploadedJars;
  private final Set<String> warnings = new CopyOnWriteArraySet<>();
  private final AtomicBoolean entered = new AtomicBoolean();
  private volatile @Nullable String secondJobRefusal;
  private volatile boolean mainAwaitsJob;
  private boolean recorded;
  private volatile GateState state = new GateState(Phase.BUILDING, null, null);

  public Gate(Attempt attempt, String pod, JobManagerClient jobManager, Secrets secrets) {
    this.attempt = attempt;
    this.jobManager = jobManager;
    this.secrets = secrets;
    records = new AttemptRecords(attempt, pod, secrets);
  }

  public GateState state() {
    return state;
  }

  public List<String> warnings() {
    return new ArrayList<>(warnings);
  }

  /** Returns true only for the first call, so that only one execute() gets through. */
  boolean enter() {
    return entered.compareAndSet(false, true);
  }

  /** Does all that can be done before the release, and then holds the graph. */
  void hold(FunctionWithException<Secrets, BuiltGraph, Exception> translation) {
    try {
      BuiltGraph graph = translation.apply(secrets);
      refuseOwnRestorePath(graph);
      graph.warnings().forEach(this::warn);
      if (graph.collects() && !keepsMain(graph) && !attempt.ranBefore()) {
        fail(Phase.BUILDING, Failure.Kind.MULTIPLE_JOBS, COLLECT_REFUSAL);
        return;
      }
      if (wrapsBackend(graph)) {
        TemporaryJob.addOwnCode(graph.jobGraph());
      }
      // This dry run loads the classes, and finds a missing file before the old job is stopped.
      JobGraph trial = graph.forDryRun();
      Submission.of(trial, trial.getUserJars());
      if (!attempt.defersRecord()) {
        record(graph);
      }
      advance(Phase.BUILDING, new GateState(Phase.HOLDING, graph, null));
    } catch (StorageException e) {
      fail(Phase.BUILDING, Failure.Kind.STORAGE, Causes.describe(e));
    } catch (Throwable t) {
      LOG.error("The job cannot be built.", t);
      fail(Phase.BUILDING, Failure.Kind.PROGRAM, Causes.describeWithFrames(t));
    }
  }

  /**
   * Whether the job gets Baton's wrapper around RocksDB. That rests on classes that are internal to
   * Flink, so it needs a version that was tested.
   */
  public boolean wrapsBackend(BuiltGraph graph) {
    return WRAPPED_FLINK.matcher(FlinkVersion.text()).matches()
        && !attempt.sharedCluster()
        && !attempt.leavesBackend()
        && graph.streaming()
        && graph.backend().isPlainRocksDb()
        && !StagingDirectory.isAmbiguousIn(graph.effectiveOptions());
  }

  /** Writes the attempt's record, if the job has been built and that has been put off. */
  public void recordAttempt() throws StorageException {
    Optional<BuiltGraph> graph = state.graph();
    if (graph.isPresent()) {
      record(graph.get());
    }
  }

  private void record(BuiltGraph graph) throws StorageException {
    synchronized (records) {
      if (!recorded) {
        records.writeAttempt(
            graph.directories(),
            graph.changelogDirectory(),
            graph.operatorNames(),
            graph.unalignedShuffles(),
            graph.query(),
            attempt.ranBefore() ? null : graph.namesInCode().hashes());
        recorded = true;
      }
    }
  }

  /**
   * A version that has run before is mostly started while its job is down, so its code is read only
   * once the job has been sent. The next version's check needs the names all the same.
   */
  private void recordNames(BuiltGraph graph) {
    try {
      Map<String, Set<String>> names = graph.namesInCode().hashes();
      if (!names.isEmpty()) {
        records.writeNames(graph.directories(), names);
      }
    } catch (StorageException e) {
      LOG.warn("The next version will get no warning about a renamed state.", e);
    }
  }

  /** Baton chooses the state, so the job would not start from where its author thinks. */
  private void refuseOwnRestorePath(BuiltGraph graph) throws Problem {
    String path = graph.ownRestorePath();
    if (path == null || path.equals(attempt.initialPath())) {
      return;
    }
    String advice = " Remove it there, and name the snapshot as spec.job.initialSavepointPath.";
    if (!attempt.ranBefore()) {
      throw new Problem(
          "The program sets the restore path "
              + path
              + ", but Baton restores the newest state."
              + advice);
    }
    warn("The restore path that the program sets is ignored." + advice);
  }

  /**
   * Uploads the jars that the cluster lacks before the release. Otherwise they are sent with the
   * job.
   */
  public void uploadJars(BuiltGraph graph) throws IOException {
    if (!graph.jobGraph().getUserJars().isEmpty()) {
      uploadedJars =
          UploadedJars.send(graph.jobGraph(), jobManager.blobServer(), graph.clusterOptions());
    }
  }

  /** Submits the held graph in the background. In any other phase it does nothing. */
  public void release(Release release) {
    BuiltGraph graph = state.graph().orElse(null);
    if (graph != null && advance(Phase.HOLDING, new GateState(Phase.SUBMITTING, graph, null))) {
      Background.start("baton-release", () -> submit(graph, release));
    }
  }

  private void submit(BuiltGraph graph, Release release) {
    UploadedJars uploaded = uploadedJars;
    Future<Boolean> stillStored = uploaded == null ? null : uploaded.stillStored();
    try {
      if (attempt.sharedCluster() && attempt.guardedCluster() && !secrets.isEmpty()) {
        jobManager.mask(secrets.values());
      }
      record(graph);
      records.writeRelease(graph.directories(), release);
      JobGraph job = graph.restoringFrom(QueryState.withoutChangedState(release, graph));
      if (wrapsBackend(graph)) {
        BackendFactory.addTo(job.getJobConfiguration(), graph.effectiveOptions());
        if (FlinkVersion.isAfter(MergeByImport.LAST_FLINK_WITHOUT)) {
          MergeByImport.addTo(job.getJobConfiguration(), graph.effectiveOptions());
        }
      }
      List<Path> jars = job.getUserJars();
      if (uploaded != null && stillStored != null && stillStored.get()) {
        uploaded.attachTo(job);
        jars = Collections.emptyList();
      }
      jobManager.submit(job, jars);
      advance(Phase.SUBMITTING, new GateState(Phase.SUBMITTED, graph, null));
      if (attempt.ranBefore()) {
        recordNames(graph);
      }
    } catch (StorageException e) {
      fail(Phase.SUBMITTING, Failure.Kind.STORAGE, Causes.describe(e));
    } catch (Throwable t) {
      fail(
          Phase.SUBMITTING,
          Failure.Kind.SUBMISSION,
          "The submission failed: " + Causes.describe(t));
    }
  }

  /** Fails the attempt, unless main() had already executed its job. */
  public void programEnded(String how) {
    if (enter()) {
      fail(Phase.BUILDING, Failure.Kind.PROGRAM, how);
    }
    mainEnded.countDown();
  }

  /**
   * Whether main() keeps running after the submission. It does if the spec asks for that, or if its
   * job ends, since it may have work to do then.
   *
   * <p>A job counts as one that ends if it is a batch job, or if all its sources declare an end. A
   * {@code SourceFunction} declares none even if it ends, so code that follows such a job needs
   * {@code submitter.keepAlive}, as does code after Beam's {@code run()}.
   */
  public boolean keepsMain() {
    return state.graph().map(this::keepsMain).orElse(attempt.keepAlive());
  }

  private boolean keepsMain(BuiltGraph graph) {
    return attempt.keepAlive() || !graph.streaming() || graph.sources().bounded();
  }

  /** Refuses a further job. If the first one has not been released, it never will be. */
  void refuseSecondJob(String refusal) throws InterruptedException {
    if (secondJobRefusal == null) {
      secondJobRefusal = secrets.message(refusal);
    }
    if (!attempt.ranBefore()) {
      awaitBuilt();
      fail(Phase.HOLDING, Failure.Kind.MULTIPLE_JOBS, refusal);
    }
  }

  /** The message about a second job of main() that was refused, if there was one. */
  public @Nullable String secondJobRefusal() {
    return secondJobRefusal;
  }

  void mainAwaitsJob() {
    mainAwaitsJob = true;
  }

  /** Whether main() may be about to execute another job. */
  public boolean mainBusy() {
    return !mainAwaitsJob && !mainEnded();
  }

  public boolean mainEnded() {
    return mainEnded.getCount() == 0;
  }

  public void awaitMain() throws InterruptedException {
    mainEnded.await();
  }

  public void programFailed(Throwable failure) {
    LOG.error("main() ended with an exception.", failure);
    if (keepsMain() && state.phase() == Phase.SUBMITTED && secondJobRefusal == null) {
      warn("main() failed after it had submitted the job: " + Causes.describeWithFrames(failure));
    }
    programEnded(Causes.describeWithFrames(failure));
  }

  /** Fails a held job that has turned out to be unable to run. */
  public void refuse(Failure.Kind kind, String why) {
    fail(Phase.HOLDING, kind, why);
  }

  public void warn(String warning) {
    if (warnings.size() < MAX_WARNINGS && warnings.add(secrets.message(warning))) {
      LOG.warn("{}", warning);
    }
  }

  /** Waits until the phase is SUBMITTED or FAILED. */
  public synchronized GateState awaitOutcome() throws InterruptedException {
    while (state.phase() != Phase.SUBMITTED && state.phase() != Phase.FAILED) {
      wait();
    }
    return state;
  }

  /** Waits until the phase is past BUILDING. */
  public synchronized GateState awaitBuilt() throws InterruptedException {
    while (state.phase() == Phase.BUILDING) {
      wait();
    }
    return state;
  }

  private synchronized void fail(Phase from, Failure.Kind kind, String text) {
    Failure failure = new Failure(kind, secrets.message(text));
    if (advance(from, new GateState(Phase.FAILED, state.graph().orElse(null), failure))) {
      LOG.error("{}", failure.message());
    }
  }

  private synchronized boolean advance(Phase from, GateState to) {
    if (state.phase() != from) {
      return false;
    }
    state = to;
    notifyAll();
    LOG.info("The attempt is {}.", to.phase());
    return true;
  }
}
