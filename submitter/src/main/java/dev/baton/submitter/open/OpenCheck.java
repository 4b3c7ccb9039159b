package dev.baton.submitter.open;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.check.StoredOperator;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.report.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses a job's stateful operators, has them opened, and says what that has shown. */
public final class OpenCheck {
  private static final Logger LOG = LoggerFactory.getLogger(OpenCheck.class);
  private static final Duration START_LIMIT = Duration.ofMinutes(1);

  /**
   * The pod is deleted after the answer, so an operator gets this long to release what it holds.
   */
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);

  /** Flink declares these itself, when an operator asks for a timer service. */
  private static final String TIMERS = "_timer_state/";

  private final BuiltGraph graph;
  private final Map<String, StoredOperator> stored;
  private final List<String> sourcesAndSinks = new ArrayList<>();
  private final List<String> unknown = new ArrayList<>();

  private OpenCheck(BuiltGraph graph, Map<String, StoredOperator> stored) {
    this.graph = graph;
    this.stored = stored;
  }

  /**
   * Whatever goes wrong is among the report's failures.
   *
   * @param stored by the id of the operator that would take the state
   * @param limit for the operators, which all open at the same time
   */
  public static OpenReport run(
      BuiltGraph graph, Map<String, StoredOperator> stored, Duration limit) {
    if (!graph.streaming()) {
      return new OpenReport(
          0, emptyList(), singletonList("A batch job restores no state, and is not opened."));
    }
    try {
      OpenCheck check = new OpenCheck(graph, stored);
      Map<String, Opening> openings = check.choose();
      if (!openings.isEmpty()) {
        check.open(openings.values(), limit);
      }
      return check.report(openings);
    } catch (Exception | LinkageError e) {
      LOG.error("The operators cannot be opened.", e);
      return new OpenReport(0, singletonList(Outcome.cannotRun(e)), emptyList());
    }
  }

  private Map<String, Opening> choose() {
    OperatorChoice choice = new OperatorChoice(graph.nodes().values(), graph.mainClass());
    Map<String, StreamConfig> configs = graph.operatorConfigs();
    Map<String, Opening> openings = new LinkedHashMap<>();
    graph
        .nodes()
        .forEach(
            (id, node) -> {
              StoredOperator state = stored.get(id);
              if ((state == null || state.headers().isEmpty()) && !choice.mayHaveState(node)) {
                return;
              }
              OperatorChoice.Kind kind = choice.kindOf(node);
              if (kind != OperatorChoice.Kind.ALLOWED) {
                (kind == OperatorChoice.Kind.UNKNOWN ? unknown : sourcesAndSinks)
                    .add(graph.operatorName(id));
                return;
              }
              openings.put(
                  id,
                  new Opening(
                      requireNonNull(configs.get(id), id),
                      EmptyState.of(state == null ? emptyList() : state.headers()),
                      state == null
                          ? KeyGroupRangeAssignment.DEFAULT_LOWER_BOUND_MAX_PARALLELISM
                          : state.maxParallelism()));
            });
    return openings;
  }

  /** Afterwards every opening has its outcome. */
  private void open(Collection<Opening> openings, Duration limit) throws Exception {
    Map<JobVertexID, Opening> vertices = new LinkedHashMap<>();
    openings.forEach(opening -> vertices.put(new JobVertexID(), opening));
    OpeningTask.OPENINGS.putAll(vertices);
    try (LocalCluster cluster = new LocalCluster(graph)) {
      CompletableFuture<JobResult> job = start(cluster, vertices);
      CompletableFuture<Void> outcomes =
          CompletableFuture.allOf(
              openings.stream().map(each -> each.outcome).toArray(CompletableFuture<?>[]::new));
      if (!endsWithin(limit, CompletableFuture.anyOf(outcomes, job))) {
        openings.forEach(opening -> opening.timeOut(limit));
      } else if (endsWithin(CLOSE_LIMIT, job) && !outcomes.isDone()) {
        Throwable failure =
            job.get()
                .getSerializedThrowable()
                .map(Throwable.class::cast)
                .orElseGet(() -> new Problem("The job has ended early."));
        openings.forEach(opening -> opening.outcome.complete(Outcome.notTried(failure)));
      }
    } finally {
      OpeningTask.OPENINGS.keySet().removeAll(vertices.keySet());
    }
  }

  private CompletableFuture<JobResult> start(
      LocalCluster cluster, Map<JobVertexID, Opening> vertices) throws Exception {
    CompletableFuture<CompletableFuture<JobResult>> started = new CompletableFuture<>();
    Background.start(
        "baton-local-cluster",
        () -> {
          try {
            started.complete(cluster.run(OpeningJob.build(graph, vertices)));
          } catch (Throwable t) {
            started.completeExceptionally(t);
          }
        });
    if (!endsWithin(START_LIMIT, started)) {
      throw new Problem("Flink has not started within " + START_LIMIT.toMillis() / 1000 + " s.");
    }
    return started.get();
  }

  private static boolean endsWithin(Duration limit, CompletableFuture<?> work)
      throws ExecutionException, InterruptedException {
    try {
      work.get(limit.toMillis(), MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private OpenReport report(Map<String, Opening> openings) {
    int opened = 0;
    List<String> failures = new ArrayList<>();
    List<String> untried = new ArrayList<>();
    for (Map.Entry<String, Opening> each : openings.entrySet()) {
      String name = graph.operatorName(each.getKey());
      Outcome outcome = each.getValue().outcome.join();
      if (outcome.kind == Outcome.Kind.OPENED) {
        opened++;
        untried.addAll(notCompared(each.getKey(), outcome.declared));
      } else if (outcome.kind == Outcome.Kind.FAILED) {
        failures.add("The operator " + name + " " + outcome.failure);
      } else {
        untried.add("Not opened, as it casts its state backend to a class: " + name + ".");
      }
    }
    // These come first, since the end of a long list is cut off.
    if (!unknown.isEmpty()) {
      untried.add(0, "Not opened, as not known to be safe: " + String.join(", ", unknown) + ".");
    }
    if (!sourcesAndSinks.isEmpty()) {
      untried.add(
          0, "Not opened, as sources or sinks: " + String.join(", ", sourcesAndSinks) + ".");
    }
    return new OpenReport(opened, failures, untried);
  }

  private List<String> notCompared(String id, Set<String> declared) {
    StoredOperator state = stored.get(id);
    List<String> sentences = new ArrayList<>();
    if (state == null) {
      return sentences;
    }
    String name = graph.operatorName(id);
    String undeclared =
        state.stateNames().stream()
            .filter(each -> !declared.contains(each) && !each.startsWith(TIMERS))
            .map(each -> "'" + each + "'")
            .collect(Collectors.joining(", "));
    if (!undeclared.isEmpty()) {
      sentences.add(
          "Not compared, as "
              + name
              + " has not declared it by the end of open(): "
              + undeclared
              + ".");
    }
    if (state.lacksKeyedHeader()) {
      sentences.add(
          "Not compared, as the snapshot has no header of it: the keyed state of " + name + ".");
    }
    return sentences;
  }
}
