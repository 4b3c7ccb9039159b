package dev.baton.submitter.search;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.check.NextSnapshot;
import dev.baton.submitter.check.StateCheck;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.report.Causes;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.report.Secrets;
import dev.baton.submitter.storage.AttemptRecord;
import dev.baton.submitter.storage.RunDirectories;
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
import java.util.function.Supplier;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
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
  private final Supplier<Optional<BuiltGraph>> graph;
  private final Secrets secrets;
  private final Map<String, CountDownLatch> asked = new HashMap<>();
  private final Deque<JsonNode> answers = new ArrayDeque<>();

  public Searches(
      Attempt attempt,
      JobManagerClient jobManager,
      Future<ClassLoader> storageReady,
      Supplier<Optional<BuiltGraph>> graph,
      Secrets secrets) {
    this.attempt = attempt;
    this.jobManager = jobManager;
    this.storageReady = storageReady;
    this.graph = graph;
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
      return Background.withTimeout(timeout(request.scope), () -> answerWithRetries(request));
    } catch (TimeoutException e) {
      error = String.valueOf(e.getMessage());
    } catch (ExecutionException | InterruptedException e) {
      LOG.warn("The search {} failed.", request.id, e);
      error = Causes.describe(e);
    }
    return blankAnswer(request).put("error", secrets.message(error));
  }

  private JsonNode answerWithRetries(SearchRequest request) throws Exception {
    ClassLoader loader = storageReady.get();
    long start = System.nanoTime();
    for (long pause = 10; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        return answer(request, find(request, new NewestState(loader)));
      } catch (IOException | RuntimeException e) {
        if (System.nanoTime() - start > RETRY_FOR.toNanos()) {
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
        graph.get().orElseThrow(() -> new Problem("main() has not built the job yet."));
    return new Predecessors(attempt, jobManager, search, built).find();
  }

  private JsonNode answer(SearchRequest request, SearchResult result) throws IOException {
    ObjectNode answer = blankAnswer(request).put("archivedState", result.archivedState);
    put(answer.putArray("candidates"), result.candidates);
    put(answer.putArray("strangers"), result.possiblyOwn);
    put(answer.putArray("others"), result.ofOtherJobs);
    answer.set("predecessor", result.predecessor);
    Snapshot snapshot = result.snapshot;
    if (snapshot == null) {
      return answer;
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
    Optional<BuiltGraph> built = graph.get();
    if (!metadata.isPresent()) {
      answer
          .putArray("conflicts")
          .add(
              secrets.message(
                  "This version of Flink cannot read the format of "
                      + snapshot.path()
                      + ". Run the version that wrote it, or a later one."));
    } else if (built.isPresent()) {
      StateCheck check = new StateCheck(built.get(), metadata.get(), request.next);
      RunDirectories run = request.run;
      // The snapshot that a run was restored from has the edges of the run before it.
      boolean ofRun = result.own || request.next == NextSnapshot.CHECKPOINT;
      boolean edgesMatter = ofRun && check.formats().mayHoldRecords();
      // Reading the record may add to the downtime, so it is read only if it is needed.
      AttemptRecord record =
          run != null && (edgesMatter || check.hasUnmatched())
              ? AttemptRecord.of(run)
              : AttemptRecord.EMPTY;
      List<String> unaligned = edgesMatter ? record.unalignedShuffles() : Collections.emptyList();
      Map<String, String> oldNames = record.operatorNames();
      put(answer.putArray("unmatched"), check.unmatched(oldNames));
      List<String> conflicts = new ArrayList<>(check.conflicts());
      check.formats().shuffleConflict(unaligned, oldNames).ifPresent(conflicts::add);
      put(answer.putArray("conflicts"), conflicts);
    }
    return answer;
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
}
