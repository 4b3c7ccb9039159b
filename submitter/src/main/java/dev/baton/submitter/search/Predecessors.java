package dev.baton.submitter.search;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.storage.AttemptRecords;
import dev.baton.submitter.storage.RunDirectories;
import dev.baton.submitter.storage.Snapshot;
import dev.baton.submitter.storage.StoredFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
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
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** What other resources have left in a new resource's directories, by their attempt records. */
final class Predecessors {
  private static final Pattern RUN = Pattern.compile("(baton-)?[0-9a-f]{32}");
  private static final int MOST_NAMED = 8;

  private final Attempt attempt;
  private final NewestState search;

  /** The released runs of each resource by its UID, in order. */
  private final Map<String, SortedMap<Integer, Released>> histories = new TreeMap<>();

  private final List<Path> unrecorded = new ArrayList<>();

  private static final class Released {
    final Path directory;
    final JsonNode record;

    Released(Path directory, JsonNode record) {
      this.directory = directory;
      this.record = record;
    }

    String text(String field) {
      return record.path(field).asText();
    }

    Instant time() {
      return Instant.parse(text("time"));
    }
  }

  Predecessors(Attempt attempt, NewestState search) {
    this.attempt = attempt;
    this.search = search;
  }

  /**
   * The newest state of the resources that had this namespace and name, if there is no doubt of it.
   *
   * @param mostRuns bounds the look at a directory that many jobs share
   */
  Finding find(RunDirectories own, @Nullable String otherwise, int mostRuns) throws IOException {
    read(own, mostRuns);
    List<SortedMap<Integer, Released>> all = new ArrayList<>(histories.values());
    all.sort(Comparator.comparing(history -> first(history).time()));
    Map<Snapshot, String> heads = new LinkedHashMap<>();
    for (SortedMap<Integer, Released> history : all) {
      Released first = first(history);
      if (first.text("name").equals(attempt.name())
          && first.text("namespace").equals(attempt.namespace())) {
        if (first.record.hasNonNull("restorePath")) {
          // Whoever chose that state has settled what came before, unless that went on beside it.
          heads.keySet().removeIf(head -> head.writtenAt() <= first.time().toEpochMilli());
        }
        newest(history).ifPresent(head -> heads.put(head, describe(head, first)));
      }
    }
    if (heads.size() == 1) {
      return new Finding(heads.keySet().iterator().next(), true, null);
    }
    List<String> candidates = new ArrayList<>(heads.values());
    List<String> others = new ArrayList<>();
    if (heads.isEmpty()) {
      addStrangers(all, candidates, others);
    }
    Snapshot fallback = candidates.isEmpty() ? search.fallback(otherwise, false) : null;
    return new Finding(fallback, false, null, candidates, others);
  }

  /** State that may be this job's is a candidate. State that is known to be another's is not. */
  private void addStrangers(
      List<SortedMap<Integer, Released>> all, List<String> candidates, List<String> others)
      throws IOException {
    for (SortedMap<Integer, Released> history : all) {
      Released first = first(history);
      if (!first.text("name").equals(attempt.name())) {
        others.add(
            last(history).directory
                + " (of "
                + first.text("namespace")
                + "/"
                + first.text("name")
                + ")");
      } else if (!first.text("namespace").equals(attempt.namespace())) {
        newest(history).ifPresent(head -> candidates.add(describe(head, first)));
      }
    }
    for (Path directory : unrecorded) {
      if (candidates.size() < MOST_NAMED) {
        Snapshot head =
            search.find(
                    Question.about(
                        new RunDirectories(directory.getName(), directory.toString(), null, null),
                        null))
                .snapshot;
        if (head != null) {
          candidates.add(
              head.path() + " (written " + time(head) + " by a job that Baton did not run)");
        }
      }
    }
  }

  private void read(RunDirectories own, int mostRuns) throws IOException {
    Set<Path> directories = new LinkedHashSet<>();
    for (Path directory : own.own()) {
      directories.addAll(StoredFiles.subdirectories(directory.getParent(), RUN));
    }
    if (!directories.containsAll(own.own())) {
      throw new Problem(
          "The listing of the state directories lacks this attempt's own records, so it proves nothing.");
    }
    directories.removeAll(own.own());
    for (Path directory : directories.stream().limit(mostRuns).collect(Collectors.toList())) {
      Optional<JsonNode> release = AttemptRecords.read(directory, AttemptRecords.RELEASE_FILE);
      if (release.isPresent()) {
        histories
            .computeIfAbsent(release.get().path("uid").asText(), uid -> new TreeMap<>())
            .put(release.get().path("number").asInt(), new Released(directory, release.get()));
      } else if (!directory.getName().startsWith("baton-")) {
        unrecorded.add(directory);
      }
    }
  }

  /** Empty for a history that had no state, or whose job has finished. */
  private Optional<Snapshot> newest(SortedMap<Integer, Released> history) throws IOException {
    Released last = last(history);
    JsonNode record = AttemptRecords.read(last.directory, AttemptRecords.ATTEMPT_FILE).orElse(null);
    if (record == null) {
      // Only the mark of its beginning is left, so someone has deleted its state.
      return Optional.empty();
    }
    Finding finding =
        search.find(
            Question.about(
                new RunDirectories(
                    last.text("jobId"),
                    Json.optionalText(record, "checkpointDirectory"),
                    Json.optionalText(record, "stopDirectory"),
                    Json.optionalText(record, "archiveDirectory")),
                Json.optionalText(last.record, "restorePath")));
    boolean stopped = finding.own && finding.snapshot != null && finding.snapshot.isSavepoint();
    return "FINISHED".equals(finding.archivedState) && !stopped
        ? Optional.empty()
        : Optional.ofNullable(finding.snapshot);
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
