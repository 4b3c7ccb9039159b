package dev.baton.submitter.search;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.check.StoredOperator;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.gate.Gate;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.open.OpenCheck;
import dev.baton.submitter.open.OpenReport;
import dev.baton.submitter.report.Causes;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.report.Secrets;
import dev.baton.submitter.storage.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers each search request once, in the background, and keeps the latest answers. */
public final class Searches {
  private static final Logger LOG = LoggerFactory.getLogger(Searches.class);
  private static final int ANSWERS_KEPT = 8;
  private static final int MAX_MESSAGES = 20;
  private static final Duration RETRY_FOR = Duration.ofSeconds(5);

  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final Attempt attempt;
  private final JobManagerClient jobManager;
  private final Future<ClassLoader> storageReady;
  private final Gate gate;
  private final Secrets secrets;
  private final Map<String, CountDownLatch> asked = new HashMap<>();
  private final Deque<JsonNode> answers = new ArrayDeque<>();

  public Searches(
      Attempt attempt,
      JobManagerClient jobManager,
      Future<ClassLoader> storageReady,
      Gate gate,
      Secrets secrets) {
    this.attempt = attempt;
    this.jobManager = jobManager;
    this.storageReady = storageReady;
    this.gate = gate;
    this.secrets = secrets;
  }

  /** The latch opens when the answer is among {@link #answers}. */
  public synchronized CountDownLatch ask(SearchRequest request) {
    return asked.computeIfAbsent(
        request.id,
        id -> {
          CountDownLatch answered = new CountDownLatch(1);
          Background.start(
              "baton-search-timer",
              () -> {
                keep(answerInTime(request));
                answered.countDown();
              });
          return answered;
        });
  }

  /** Oldest first. */
  public synchronized List<JsonNode> answers() {
    return new ArrayList<>(answers);
  }

  private synchronized void keep(JsonNode answer) {
    answers.addLast(answer);
    if (answers.size() > ANSWERS_KEPT) {
      // The request is forgotten too. Otherwise a repeat of it would never be answered.
      asked.remove(answers.removeFirst().path("id").asText());
    }
  }

  private JsonNode answerInTime(SearchRequest request) {
    String error;
    try {
      Findings findings =
          Background.withTimeout(timeout(request.scope), () -> answerWithRetries(request));
      openIfAsked(request, findings);
      return findings.answer;
    } catch (TimeoutException e) {
      error = String.valueOf(e.getMessage());
    } catch (ExecutionException | InterruptedException e) {
      LOG.warn("The search {} failed.", request.id, e);
      error = Causes.describe(e);
    }
    return blankAnswer(request).put("error", secrets.message(error));
  }

  /** This has its own time limit, and is never repeated, since it runs the user's code. */
  private void openIfAsked(SearchRequest request, Findings findings) {
    if (request.openWithin == null || findings.toOpen == null || findings.graph == null) {
      return;
    }
    OpenReport report = OpenCheck.run(findings.graph, findings.toOpen, request.openWithin);
    ObjectNode opening = findings.answer.putObject("opening").put("opened", report.opened());
    put(opening.putArray("failures"), report.failures());
    put(opening.putArray("untried"), report.untried());
  }

  private Findings answerWithRetries(SearchRequest request) throws Exception {
    ClassLoader loader = storageReady.get();
    long start = System.nanoTime();
    for (long pause = 10; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      boolean mayRetry = System.nanoTime() - start <= RETRY_FOR.toNanos();
      try {
        if (!request.rehearsal) {
          gate.recordAttempt();
        }
        return answer(request, find(request, new NewestState(loader)), mayRetry);
      } catch (IOException | RuntimeException e) {
        if (!mayRetry || System.nanoTime() - start > 2 * RETRY_FOR.toNanos()) {
          throw e;
        }
        Thread.sleep(pause);
      }
    }
  }

  private static Duration timeout(SearchRequest.Scope scope) {
    return Duration.ofSeconds(scope == SearchRequest.Scope.RUN ? 60 : 600);
  }

  private SearchResult find(SearchRequest request, NewestState search)
      throws IOException, InterruptedException {
    if (request.scope == SearchRequest.Scope.RUN) {
      return search.find(request);
    }
    BuiltGraph built =
        gate.state().graph().orElseThrow(() -> new Problem("main() has not built the job yet."));
    return new Predecessors(attempt, jobManager, search, built).find();
  }

  private Findings answer(SearchRequest request, SearchResult result, boolean mayRetry)
      throws IOException {
    ObjectNode answer = blankAnswer(request).put("archivedState", result.archivedState);
    put(answer.putArray("candidates"), result.candidates);
    put(answer.putArray("strangers"), result.possiblyOwn);
    put(answer.putArray("others"), result.ofOtherJobs);
    answer.set("predecessor", result.predecessor);
    Snapshot snapshot = result.snapshot;
    Optional<BuiltGraph> built = gate.state().graph();
    if (snapshot == null) {
      return new Findings(answer, built.orElse(null), Collections.emptyMap());
    }
    answer
        .putObject("snapshot")
        .put("path", snapshot.path())
        .put("checkpointId", snapshot.checkpointId())
        .put("savepoint", snapshot.isSavepoint())
        .put("writtenAt", snapshot.writtenAt())
        .put("sizeBytes", snapshot.size())
        .put("own", result.own);
    Optional<CheckpointMetadata> metadata = snapshot.metadata();
    Map<String, StoredOperator> toOpen = null;
    if (!metadata.isPresent()) {
      answer
          .putArray("conflicts")
          .add(
              secrets.message(
                  "This version of Flink cannot read the format of "
                      + snapshot.path()
                      + ". Run the version that wrote it, or a later one."));
    } else if (built.isPresent()) {
      SnapshotFit fit =
          new SnapshotFit(
              built.get(),
              request,
              snapshot.path(),
              result.own,
              metadata.get(),
              attempt.scriptMayChange());
      Map<String, StoredOperator> stored = fit.checkSerializers(mayRetry);
      toOpen = fit.refusesJob() ? null : stored;
      fit.warnings.forEach(gate::warn);
      put(answer.putArray("unmatched"), fit.unmatched);
      put(answer.putArray("conflicts"), fit.conflicts);
      if (fit.queryDiffers()) {
        put(answer.putArray("queryChanges"), fit.queryChanges);
      }
    }
    return new Findings(answer, built.orElse(null), toOpen);
  }

  private void put(ArrayNode target, List<String> messages) {
    messages.stream().limit(MAX_MESSAGES).map(secrets::message).forEach(target::add);
  }

  private static ObjectNode blankAnswer(SearchRequest request) {
    ObjectNode answer =
        Json.object()
            .put("id", request.id)
            .putNull("error")
            .putNull("snapshot")
            .putNull("archivedState");
    answer.putArray("unmatched");
    answer.putArray("conflicts");
    return answer;
  }

  /** All that has been read from storage for one request. */
  private static final class Findings {
    final ObjectNode answer;

    /** The job that was checked; null if main() had not built one. */
    final @Nullable BuiltGraph graph;

    /** The headers to open its operators with; null if it is known not to fit the state. */
    final @Nullable Map<String, StoredOperator> toOpen;

    Findings(
        ObjectNode answer,
        @Nullable BuiltGraph graph,
        @Nullable Map<String, StoredOperator> toOpen) {
      this.answer = answer;
      this.graph = graph;
      this.toOpen = toOpen;
    }
  }
}
