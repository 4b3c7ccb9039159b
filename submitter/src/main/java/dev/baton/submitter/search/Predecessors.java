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

/** What other resources have left in a new resource's directories, by their attempt records. */
final class Predecessors {
  private static final Pattern RUN = Pattern.compile("(baton-)?[0-9a-f]{32}");

  /** Baton's ids are UUIDs of version 3. One random id in 64 looks like that too. */
  private static final Pattern BATONS_JOB = Pattern.compile(".{12}3.{3}[89ab].{15}");

  private static final int MOST_NAMED = 8;

  private final Attempt attempt;
  private final JobManagerClient jobManager;
  private final NewestState search;

  /** The directories of the new resource's first attempt. */
  private final RunDirectories own;

  /** Whether the new resource's job can reach the end of its input. */
  private final boolean mayEnd;

  /** The released runs of each resource by its UID, in order. */
  private final Map<String, SortedMap<Integer, Released>> histories = new TreeMap<>();

  /** The directories of attempts that were never released, and of jobs that have no records. */
  private final List<Path> unreleased = new ArrayList<>();

  private static final class Released {
    final Path directory;
    final JsonNode record;
    private @Nullable JsonNode attemptRecord;
    private boolean attemptRecordRead;

    Released(Path directory, JsonNode record) {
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

    boolean wasOf(Attempt resource) {
      return text("name").equals(resource.name()) && text("namespace").equals(resource.namespace());
    }

    boolean wasIn(List<String> kubernetes) {
      return !Collections.disjoint(Json.texts(record, "kubernetes"), kubernetes);
    }

    /** Whether its start followed from a look at storage, or from a person's choice. */
    boolean settlesEarlierOnes() {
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
   * The newest state of the resources that had this namespace and name, if there is no doubt of it.
   */
  Finding find() throws IOException, InterruptedException {
    read();
    List<SortedMap<Integer, Released>> all = new ArrayList<>(histories.values());
    List<SortedMap<Integer, Released>> ours =
        all.stream()
            .filter(history -> first(history).wasOf(attempt))
            .sorted(Comparator.comparing(history -> first(history).time()))
            .collect(Collectors.toList());
    Map<Snapshot, String> heads = new LinkedHashMap<>();
    JsonNode predecessor = null;
    for (SortedMap<Integer, Released> history : ours) {
      Released first = first(history);
      if (first.settlesEarlierOnes()) {
        // Unless an earlier one went on beside it.
        heads.keySet().removeIf(head -> head.writtenAt() <= first.time().toEpochMilli());
      }
      boolean latest = history.equals(ours.get(ours.size() - 1));
      if (latest && attempt.sharedCluster() && last(history).wasIn(attempt.kubernetes())) {
        // A session job whose finalizer was removed leaves no pod to wait for, and runs on.
        jobManager.cancelIfPresent(JobID.fromHexString(last(history).text("jobId")));
      }
      // A later history that has settled this one may have outlived its snapshots.
      Finding end =
          lastRun(history, latest || !first(ours.get(ours.size() - 1)).settlesEarlierOnes());
      if (end != null) {
        state(end).ifPresent(head -> heads.put(head, describe(head, first)));
        predecessor = facts(history, end);
      } else if (heads.isEmpty()) {
        predecessor = null;
      }
    }
    Snapshot newest = heads.size() == 1 ? heads.keySet().iterator().next() : null;
    Finding finding = new Finding(newest, newest != null, null, predecessor);
    if (heads.size() > 1) {
      finding.candidates.addAll(heads.values());
    } else if (ours.isEmpty()) {
      addStrangers(all, finding);
    }
    return finding;
  }

  /**
   * The operator judges them: whether it may still run, and whether the spec asks for anything new.
   */
  private JsonNode facts(SortedMap<Integer, Released> history, Finding end) throws IOException {
    Released last = last(history);
    boolean local = last.wasIn(attempt.kubernetes());
    // Its own operator brings back a job that has failed.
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
  private boolean hasSuccessor(Released run) throws IOException {
    return unreleasedAttempts().stream()
        .anyMatch(
            record ->
                record.path("uid").equals(run.record.path("uid"))
                    && record.path("number").asInt() > run.record.path("number").asInt());
  }

  private List<JsonNode> unreleasedAttempts() throws IOException {
    return Background.lookAtAll(
        unreleased, directory -> AttemptRecords.read(directory, AttemptRecords.ATTEMPT_FILE));
  }

  /** A job that finishes deletes its checkpoints, so without an archive it looks like a new one. */
  private static boolean finishWouldLeaveNoTrace(Released run, Finding end) throws IOException {
    boolean cutShort =
        end.own
            && end.snapshot != null
            && (!end.snapshot.isSavepoint()
                || end.snapshot.path().contains("/baton-" + run.text("jobId")));
    return !cutShort
        && !run.attemptRecord().filter(record -> record.hasNonNull("archiveDirectory")).isPresent();
  }

  /** State that may be this job's is told apart from state that is known to be another's. */
  private void addStrangers(List<SortedMap<Integer, Released>> all, Finding finding)
      throws IOException {
    for (SortedMap<Integer, Released> history : all) {
      Released first = first(history);
      if (!first.text("name").equals(attempt.name())) {
        finding.others.add(
            last(history).directory
                + " (of "
                + first.text("namespace")
                + "/"
                + first.text("name")
                + ")");
      } else if (!first.text("namespace").equals(attempt.namespace())) {
        state(lastRun(history, false))
            .ifPresent(head -> finding.strangers.add(describe(head, first)));
      }
    }
    List<JsonNode> attempts = unreleasedAttempts();
    Set<String> jobs = new LinkedHashSet<>();
    unreleased.forEach(directory -> jobs.add(directory.getName().replaceFirst("^baton-", "")));
    attempts.stream()
        .filter(record -> !record.path("name").asText().equals(attempt.name()))
        .forEach(record -> jobs.remove(record.path("jobId").asText()));
    all.forEach(history -> history.values().forEach(run -> jobs.remove(run.text("jobId"))));
    // An expiry rule may have deleted the records of this very resource's predecessor. That is the
    // likely reading unless other resources use the same directories.
    boolean shared =
        !all.isEmpty()
            || attempts.stream()
                .anyMatch(record -> !record.path("name").asText().equals(attempt.name()));
    for (String job : jobs) {
      List<String> named =
          !shared && BATONS_JOB.matcher(job).matches() ? finding.candidates : finding.strangers;
      Snapshot head = named.size() < MOST_NAMED ? withoutRecords(job).snapshot : null;
      if (head != null) {
        named.add(
            head.path() + " (written " + time(head) + " by a job that Baton has no record of)");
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
    List<Released> releases =
        Background.lookAtAll(
            directories,
            directory ->
                AttemptRecords.read(directory, AttemptRecords.RELEASE_FILE)
                    .map(record -> new Released(directory, record)));
    for (Released release : releases) {
      histories
          .computeIfAbsent(release.text("uid"), uid -> new TreeMap<>())
          .put(release.record.path("number").asInt(), release);
      directories.remove(release.directory);
    }
    unreleased.addAll(directories);
  }

  /**
   * What the last run of a history has left.
   *
   * @param needed whether its state must still be there, be it the savepoint that it was stopped
   *     with or the snapshot that it started from
   */
  private @Nullable Finding lastRun(SortedMap<Integer, Released> history, boolean needed)
      throws IOException {
    Released last = last(history);
    JsonNode record = last.attemptRecord().orElse(null);
    if (record == null) {
      // Either someone has deleted its state, or an expiry rule has deleted the older record.
      Finding left = withoutRecords(last.text("jobId"));
      return left.snapshot == null ? null : left;
    }
    return search.find(
        Question.about(
            RunDirectories.parse(last.text("jobId"), record),
            needed ? Json.optionalText(last.record, "restorePath") : null,
            !needed));
  }

  /** Looks for a run's state where the new resource would keep a run's with that id. */
  private Finding withoutRecords(String jobId) throws IOException {
    return search.find(
        Question.about(
            new RunDirectories(
                jobId, withId(own.checkpoints(), jobId), withId(own.stops(), jobId), null),
            null,
            true));
  }

  private @Nullable String withId(@Nullable String directory, String jobId) {
    return directory == null ? null : directory.replace(own.jobId(), jobId);
  }

  private static Optional<Snapshot> state(@Nullable Finding end) {
    return end == null || finished(end) ? Optional.empty() : Optional.ofNullable(end.snapshot);
  }

  /** A stop with a savepoint is archived as FINISHED too. */
  private static boolean finished(Finding end) {
    return "FINISHED".equals(end.archivedState)
        && !(end.own && end.snapshot != null && end.snapshot.isSavepoint());
  }

  private static String describe(Snapshot head, Released run) {
    return head.path()
        + " (written "
        + time(head)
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

  private static Released first(SortedMap<Integer, Released> history) {
    return Objects.requireNonNull(history.get(history.firstKey()));
  }

  private static Released last(SortedMap<Integer, Released> history) {
    return Objects.requireNonNull(history.get(history.lastKey()));
  }
}
