package dev.baton.submitter.gate;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.cluster.AttachedJobClient;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.program.UserProgram;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.FlinkRuntimeException;

/**
 * The executor that receives every execute() of the user's program, whatever target that has
 * configured.
 */
public final class GateExecutor
    implements PipelineExecutorServiceLoader, PipelineExecutorFactory, PipelineExecutor {
  private final Gate gate;
  private final Attempt attempt;
  private final UserProgram program;
  private final JobManagerClient jobManager;

  public GateExecutor(
      Gate gate, Attempt attempt, UserProgram program, JobManagerClient jobManager) {
    this.gate = gate;
    this.attempt = attempt;
    this.program = program;
    this.jobManager = jobManager;
  }

  /** Blocks until the job is submitted, as the caller would do on the future anyway. */
  @Override
  public CompletableFuture<JobClient> execute(
      Pipeline pipeline, Configuration options, ClassLoader loader) throws Exception {
    if (!gate.enter()) {
      String job =
          pipeline instanceof StreamGraph
              ? " ('" + ((StreamGraph) pipeline).getJobName() + "')"
              : "";
      String refusal =
          "main() executes a second job"
              + job
              + ", which does not run: a resource runs one job. Put all sinks in one job, or all INSERTs in one statement set, or give each job a resource.";
      gate.refuseSecondJob(refusal);
      throw new FlinkRuntimeException(refusal);
    }
    gate.hold(secrets -> BuiltGraph.of(pipeline, options, loader, program, attempt, secrets));
    Optional<Failure> failure = gate.awaitOutcome().failure();
    if (failure.isPresent()) {
      throw new FlinkRuntimeException(failure.get().message());
    }
    return CompletableFuture.completedFuture(
        AttachedJobClient.awaitInitialized(
            jobManager, attempt, program.configuration(), loader, gate::mainAwaitsJob));
  }

  @Override
  public PipelineExecutorFactory getExecutorFactory(Configuration configuration) {
    return this;
  }

  @Override
  public Stream<String> getExecutorNames() {
    return Stream.of(getName());
  }

  @Override
  public String getName() {
    return "baton";
  }

  @Override
  public boolean isCompatibleWith(Configuration configuration) {
    return true;
  }

  @Override
  public PipelineExecutor getExecutor(Configuration configuration) {
    return this;
  }
}
