package dev.baton.submitter.search;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.storage.AttemptRecords;
import dev.baton.submitter.storage.RunDirectories;
import dev.baton.submitter.storage.Snapshot;
import dev.baton.submitter.storage.StoredFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * Finds the state that earlier resources have left in a new resource's directories, by reading
 * their attempt and release records.
 */
final class Predecessors {
  private static final Pattern RUN = Pattern.compile("(baton-)?[0-9a-f]{32}");

  /** Baton's job ids are UUIDs of version 3. One random id in 64 looks like that too. */
  private static final Pattern BATONS_JOB = Pattern.compile(".{12}3.{3}[89ab].{15}");

  private static final int MAX_NAMED = 8;

  private final Attempt attempt;
  private final JobManagerClient jobManager;
  private final NewestState search;

  /** The directories of the new resource's first attempt. */
  private final RunDirectories own;

  /** Whether the new resource's job can reach the end of its input. */
  private final boolean mayEnd;

  /** The released runs of each resource by its UID, in order. */
  private final Map<String, SortedMap<Integer, ReleasedRun>> histories = new TreeMap<>();

  /** The directories of attempts that were never released, and of jobs that have no records. */
  private final List<Path> unreleased = new ArrayList<>();

  /** A run that has a release record, and so may have written state. */
  private static final class ReleasedRun {
    final Path directory;
    final JsonNode record;
    private @Nullable JsonNode attemptRecord;
    private boolean attemptRecordRead;

    ReleasedRun(Path directory, JsonNode record) {
      this.directory = directory;
      this.record = record;
    }

    /** Empty if the record is gone. It is read from storage once. */
    Optional<JsonNode> attemptRecord() throws IOException {
      if (!attemptRecordRead) {
        attemptRecord = AttemptRecords.read(directory, AttemptRecords.ATTEMPT_FILE).orElse(null);
        attemptRecordRead = true;
      }
      return Optional.ofNullable(attemptRecord);
    }

    String text(String field) {
      return record.path(field).asText();
    }

    boolean belongsTo(Attempt resource) {
      return text("name").equals(resource.name()) && text("namespace").equals(resource.namespace());
    }

    boolean ranIn(List<String> kubernetesClusterIds) {
      return !Collections.disjoint(Json.texts(record, "kubernetes"), kubernetesClusterIds);
    }

    /**
     * Whether it started from a snapshot or after a search, and so has taken earlier resources'
     * state into account.
     */
    boolean supersedesEarlierResources() {
      return record.hasNonNull("restorePath") || record.hasNonNull("lineage");
    }

    Instant time() {
      return Instant.parse(text("time"));
    }
  }

  Predecessors(Attempt attempt, JobManagerClient jobManager, NewestState search, BuiltGraph job) {
    this.own = job.directories();
    this.mayEnd = job.sources().mayEnd();
    this.jobManager = jobManager;
    this.attempt = attempt;
    this.search = search;
  }

  /**
   * Finds the newest state of the resources that had this namespace and name. If several snapshots
   * could be it, they are returned as candidates.
   */
  SearchResult find() throws IOException, InterruptedException {
    read();
    List<SortedMap<Integer, ReleasedRun>> all = new ArrayList<>(histories.values());
    List<SortedMap<Integer, ReleasedRun>> ours =
        all.stream()
            .filter(history -> first(history).belongsTo(attempt))
            .sorted(Comparator.comparing(history -> first(history).time()))
            .collect(Collectors.toList());
    Map<Snapshot, String> newestSnapshots = new LinkedHashMap<>();
    JsonNode predecessor = null;
    for (SortedMap<Integer, ReleasedRun> history : ours) {
      ReleasedRun first = first(history);
      if (first.supersedesEarlierResources()) {
        // A snapshot that an earlier resource wrote after this one started is not superseded.
        newestSnapshots
            .keySet()
            .removeIf(snapshot -> snapshot.writtenAt() <= first.time().toEpochMilli());
      }
      boolean latest = history.equals(ours.get(ours.size() - 1));
      if (latest
          && attempt.sharedCluster()
          && last(history).ranIn(attempt.kubernetesClusterIds())) {
        // A session job whose finalizer was removed keeps running, and has no pod of its own to
        // wait for.
        jobManager.cancelIfPresent(JobID.fromHexString(last(history).text("jobId")));
      }
      // If a later resource has superseded this one, its snapshots may rightly have been deleted.
      SearchResult end =
          lastRun(
              history, latest || !first(ours.get(ours.size() - 1)).supersedesEarlierResources());
      if (end != null) {
        state(end).ifPresent(snapshot -> newestSnapshots.put(snapshot, describe(snapshot, first)));
        predecessor = facts(history, end);
      } else if (newestSnapshots.isEmpty()) {
        predecessor = null;
      }
    }
    Snapshot newest =
        newestSnapshots.size() == 1 ? newestSnapshots.keySet().iterator().next() : null;
    SearchResult result = new SearchResult(newest, newest != null, null, predecessor);
    if (newestSnapshots.size() > 1) {
      result.candidates.addAll(newestSnapshots.values());
    } else if (ours.isEmpty()) {
      addOtherState(all, result);
    }
    return result;
  }

  /**
   * Describes a predecessor. From this the operator judges whether its job may still run, and
   * whether the spec asks for anything new.
   */
  private JsonNode facts(SortedMap<Integer, ReleasedRun> history, SearchResult end)
      throws IOException {
    ReleasedRun last = last(history);
    boolean local = last.ranIn(attempt.kubernetesClusterIds());
    // A failed job has not ended for good, because its operator restarts it.
    boolean ended = end.archivedState != null && !end.archivedState.equals("FAILED");
    ObjectNode facts =
        Json.object()
            .put("uid", last.text("uid"))
            .put("jobId", last.text("jobId"))
            .put("local", local)
            .put("ended", ended && (local || !hasSuccessor(last)))
            .put("finished", finished(end))
            .put("mayHaveFinished", mayEnd && finishWouldLeaveNoTrace(last, end))
            .put("beganWith", Json.optionalText(first(history).record, "restorePath"));
    return facts.set("lineage", last.record.get("lineage"));
  }

  /** Whether its resource has prepared another run, for which this one may have been stopped. */
  private boolean hasSuccessor(ReleasedRun run) throws IOException {
    return unreleasedAttempts().stream()
        .anyMatch(
            record ->
                record.path("uid").equals(run.record.path("uid"))
                    && record.path("number").asInt() > run.record.path("number").asInt());
  }

  private List<JsonNode> unreleasedAttempts() throws IOException {
    return Background.readInParallel(
        unreleased, directory -> AttemptRecords.read(directory, AttemptRecords.ATTEMPT_FILE));
  }

  /** A job that finishes deletes its checkpoints, so without an archive it looks like a new one. */
  private static boolean finishWouldLeaveNoTrace(ReleasedRun run, SearchResult end)
      throws IOException {
    boolean stoppedBeforeItsEnd =
        end.own
            && end.snapshot != null
            && (!end.snapshot.isSavepoint()
                || end.snapshot.path().contains("/baton-" + run.text("jobId")));
    return !stoppedBeforeItsEnd
        && !run.attemptRecord().filter(record -> record.hasNonNull("archiveDirectory")).isPresent();
  }

  /**
   * Lists the state of other resources, and tells what may be this job's from what is known to be
   * another's.
   */
  private void addOtherState(List<SortedMap<Integer, ReleasedRun>> all, SearchResult result)
      throws IOException {
    for (SortedMap<Integer, ReleasedRun> history : all) {
      ReleasedRun first = first(history);
      if (!first.text("name").equals(attempt.name())) {
        result.ofOtherJobs.add(
            last(history).directory
                + " (of "
                + first.text("namespace")
                + "/"
                + first.text("name")
                + ")");
      } else if (!first.text("namespace").equals(attempt.namespace())) {
        state(lastRun(history, false))
            .ifPresent(snapshot -> result.possiblyOwn.add(describe(snapshot, first)));
      }
    }
    List<JsonNode> attempts = unreleasedAttempts();
    Set<String> jobs = new LinkedHashSet<>();
    unreleased.forEach(directory -> jobs.add(directory.getName().replaceFirst("^baton-", "")));
    attempts.stream()
        .filter(record -> !record.path("name").asText().equals(attempt.name()))
        .forEach(record -> jobs.remove(record.path("jobId").asText()));
    all.forEach(history -> history.values().forEach(run -> jobs.remove(run.text("jobId"))));
    // A bucket's lifecycle rule may have deleted the records of this very resource's predecessor.
    // That is the likely explanation unless other resources use the same directories.
    boolean shared =
        !all.isEmpty()
            || attempts.stream()
                .anyMatch(record -> !record.path("name").asText().equals(attempt.name()));
    for (String job : jobs) {
      List<String> named =
          !shared && BATONS_JOB.matcher(job).matches() ? result.candidates : result.possiblyOwn;
      Snapshot snapshot = named.size() < MAX_NAMED ? withoutRecords(job).snapshot : null;
      if (snapshot != null) {
        named.add(
            snapshot.path()
                + " (written "
                + time(snapshot)
                + " by a job that Baton has no record of)");
      }
    }
  }

  private void read() throws IOException {
    Set<Path> directories = new LinkedHashSet<>();
    for (Path directory : own.own()) {
      directories.addAll(StoredFiles.subdirectories(directory.getParent(), RUN));
    }
    if (!directories.containsAll(own.own())) {
      throw new Problem(
          "The listing of the state directories lacks this attempt's own records, so it proves nothing.");
    }
    directories.removeAll(own.own());
    List<ReleasedRun> releases =
        Background.readInParallel(
            directories,
            directory ->
                AttemptRecords.read(directory, AttemptRecords.RELEASE_FILE)
                    .map(record -> new ReleasedRun(directory, record)));
    for (ReleasedRun release : releases) {
      histories
          .computeIfAbsent(release.text("uid"), uid -> new TreeMap<>())
          .put(release.record.path("number").asInt(), release);
      directories.remove(release.directory);
    }
    unreleased.addAll(directories);
  }

  /**
   * Finds the state that a resource's last run has left.
   *
   * @param mustExist whether it is an error if the savepoint that it was stopped with, or the
   *     snapshot that it started from, is gone
   */
  private @Nullable SearchResult lastRun(SortedMap<Integer, ReleasedRun> history, boolean mustExist)
      throws IOException {
    ReleasedRun last = last(history);
    JsonNode record = last.attemptRecord().orElse(null);
    if (record == null) {
      // Either someone has deleted its state, or a bucket's lifecycle rule has deleted the older
      // record.
      SearchResult left = withoutRecords(last.text("jobId"));
      return left.snapshot == null ? null : left;
    }
    return search.find(
        SearchRequest.forRecordedRun(
            RunDirectories.parse(last.text("jobId"), record),
            mustExist ? Json.optionalText(last.record, "restorePath") : null,
            !mustExist));
  }

  /** Searches the directories that the new resource would use for a job with this id. */
  private SearchResult withoutRecords(String jobId) throws IOException {
    return search.find(
        SearchRequest.forRecordedRun(
            new RunDirectories(
                jobId, withId(own.checkpoints(), jobId), withId(own.stops(), jobId), null),
            null,
            true));
  }

  private @Nullable String withId(@Nullable String directory, String jobId) {
    return directory == null ? null : directory.replace(own.jobId(), jobId);
  }

  private static Optional<Snapshot> state(@Nullable SearchResult end) {
    return end == null || finished(end) ? Optional.empty() : Optional.ofNullable(end.snapshot);
  }

  /** A stop with a savepoint is archived as FINISHED too. */
  private static boolean finished(SearchResult end) {
    return "FINISHED".equals(end.archivedState)
        && !(end.own && end.snapshot != null && end.snapshot.isSavepoint());
  }

  private static String describe(Snapshot snapshot, ReleasedRun run) {
    return snapshot.path()
        + " (written "
        + time(snapshot)
        + " by "
        + run.text("namespace")
        + "/"
        + run.text("name")
        + " with the UID "
        + run.text("uid")
        + ")";
  }

  private static Instant time(Snapshot snapshot) {
    return Instant.ofEpochSecond(snapshot.writtenAt() / 1000);
  }

  private static ReleasedRun first(SortedMap<Integer, ReleasedRun> history) {
    return Objects.requireNonNull(history.get(history.firstKey()));
  }

  private static ReleasedRun last(SortedMap<Integer, ReleasedRun> history) {
    return Objects.requireNonNull(history.get(history.lastKey()));
  }
}
