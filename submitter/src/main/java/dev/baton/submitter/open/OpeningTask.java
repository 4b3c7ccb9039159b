package dev.baton.submitter.open;

import dev.baton.submitter.report.Causes;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.runtime.checkpoint.PrioritizedOperatorSubtaskState;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.jobgraph.tasks.AbstractInvokable;
import org.apache.flink.runtime.state.TaskStateManager;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactoryUtil;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializer;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializerImpl;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.OperatorEventDispatcherImpl;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task that creates, initializes, opens and closes one operator. It has no input and no output,
 * and its mailbox never runs, so the operator gets no record, no timer and no checkpoint.
 */
public final class OpeningTask extends AbstractInvokable {
  private static final Logger LOG = LoggerFactory.getLogger(OpeningTask.class);

  /** Flink creates the task from its class name, in this process. */
  static final Map<JobVertexID, Opening> OPENINGS = new ConcurrentHashMap<>();

  private final Opening opening;
  private final Declarations declarations = new Declarations();

  public OpeningTask(Environment environment) {
    super(environment);
    opening = Objects.requireNonNull(OPENINGS.get(environment.getJobVertexId()));
  }

  @Override
  public void invoke() {
    opening.beginOnThisThread();
    try {
      ContainingTask task = new ContainingTask(withState(getEnvironment()));
      try {
        open(task, declarations.observe(task.stateInitializer()));
      } finally {
        task.cleanUp(null);
      }
    } catch (Throwable t) {
      LOG.warn("The task that opens {} has failed.", opening.config.getOperatorName(), t);
      opening.outcome.complete(Outcome.notTried(t));
    }
  }

  /**
   * The state has no checkpoint id, so that isRestored() is false. A function that is told of a
   * restore may count on an entry in its list state.
   */
  private Environment withState(Environment environment) {
    TaskStateManager states =
        Proxies.overriding(
            TaskStateManager.class,
            environment.getTaskStateManager(),
            "prioritizedOperatorState",
            new PrioritizedOperatorSubtaskState.Builder(opening.state, Collections.emptyList())
                .build());
    return Proxies.overriding(Environment.class, environment, "getTaskStateManager", states);
  }

  private void open(ContainingTask task, StreamTaskStateInitializer initializer) throws Exception {
    StreamOperator<Object> operator = null;
    String step = "cannot be created";
    try {
      operator = create(task);
      step = "fails in initializeState()";
      operator.initializeState(initializer);
      step = "fails in open()";
      operator.open();
      opening.outcome.complete(Outcome.opened(declarations.accepted()));
    } catch (Throwable t) {
      LOG.warn("The operator {} {}.", opening.config.getOperatorName(), step, t);
      opening.outcome.complete(outcomeOf(step, t));
    }
    if (operator != null) {
      // Flink closes an operator after a failure too. Only finish() would flush it.
      operator.close();
    }
  }

  private StreamOperator<Object> create(ContainingTask task) {
    ClassLoader loader = getUserCodeClassLoader();
    StreamOperatorFactory<Object> factory = opening.config.getStreamOperatorFactory(loader);
    return StreamOperatorFactoryUtil.<Object, StreamOperator<Object>>createOperator(
            factory,
            task,
            opening.config,
            discardingOutput(),
            new OperatorEventDispatcherImpl(
                loader, getEnvironment().getOperatorCoordinatorEventGateway()))
        .f0;
  }

  @SuppressWarnings("unchecked") // It takes records of any type.
  private static Output<StreamRecord<Object>> discardingOutput() {
    Object identity = new Object();
    return Proxies.of(
        Output.class,
        (proxy, method, arguments) ->
            method.getDeclaringClass() == Object.class ? method.invoke(identity, arguments) : null);
  }

  private Outcome outcomeOf(String step, Throwable failure) {
    if (declarations.backendsFailed()) {
      return Outcome.notTried(failure);
    }
    if (ExceptionUtils.findThrowable(failure, OpeningTask::castsABackend).isPresent()) {
      return Outcome.castsItsBackend();
    }
    return Outcome.failed(
        declarations
                .stateBehind(failure)
                .map(state -> "cannot restore its state '" + state + "'")
                .orElse(step)
            + ": "
            + Causes.describeWithFrames(failure));
  }

  /** The operator gets the backends through {@link Declarations}, and so not their classes. */
  private static boolean castsABackend(Throwable failure) {
    String message = failure.getMessage();
    return failure instanceof ClassCastException
        && message != null
        && message.contains("$Proxy")
        && message.contains("StateBackend");
  }

  /** Gives the operator its environment, its mailbox and its timers. It is never run. */
  private static final class ContainingTask extends StreamTask<Object, StreamOperator<Object>> {
    ContainingTask(Environment environment) throws Exception {
      super(environment);
    }

    @Override
    protected void init() {
      throw new IllegalStateException("This task has no input to read.");
    }

    StreamTaskStateInitializer stateInitializer() {
      return new StreamTaskStateInitializerImpl(getEnvironment(), stateBackend);
    }
  }
}
