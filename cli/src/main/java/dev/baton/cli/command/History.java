package dev.baton.cli.command;

import dev.baton.api.status.PastRevision;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.terminal.Terminal;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "history",
    description = "Lists the versions of a job's spec that it can be returned to.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class History implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin JobArgument target;
  @Mixin OutputOption output;

  /**
   * @param changes the fields in which it differs from the one listed before it
   * @param failure a word for what went wrong with it, if anything
   * @param snapshot the one with its last state
   */
  record Entry(
      String revision,
      String created,
      boolean running,
      boolean previous,
      @Nullable String image,
      List<String> changes,
      @Nullable String failure,
      @Nullable String snapshot) {}

  @Override
  public void run() {
    LiveJob job = target.find(parent);
    Optional<String> previous = job.lastWorkingRevision();
    // A revision that was returned to, or was reached in place, has a record from another time.
    List<String> inOrderOfUse =
        Stream.concat(
                job.pastRevisions().stream().map(PastRevision::revision), job.revision().stream())
            .toList();
    List<ControllerRevision> records = new ArrayList<>(job.records());
    records.sort(Comparator.comparingInt(record -> position(record, inOrderOfUse, job)));
    List<Entry> entries = new ArrayList<>();
    Revision before = null;
    for (ControllerRevision record : records) {
      Revision revision = RevisionRecords.read(record).orElse(null);
      if (revision != null) {
        boolean running = job.revision().equals(Optional.of(revision.id()));
        Optional<PastRevision> past = job.pastRevision(revision.id()).filter(each -> !running);
        entries.add(
            new Entry(
                revision.id(),
                record.getMetadata().getCreationTimestamp(),
                running,
                previous.equals(Optional.of(revision.id())),
                revision.spec().image(),
                before == null ? List.of() : revision.changedFields(before),
                past.map(PastRevision::failure).orElse(null),
                past.map(PastRevision::snapshot).orElse(null)));
        before = revision;
      }
    }
    output.print(
        parent.terminal(),
        Map.of("items", entries),
        () ->
            parent
                .terminal()
                .table(
                    Stream.concat(
                            Stream.of(
                                List.of(
                                    "REVISION", "AGE", "STATE", "IMAGE", "CHANGES", "SNAPSHOT")),
                            entries.stream().map(History::row))
                        .toList()));
  }

  /**
   * The spec's revision comes last if it has not run. One that status has forgotten comes first.
   */
  private static int position(ControllerRevision record, List<String> inOrderOfUse, LiveJob job) {
    String id = record.getMetadata().getLabels().getOrDefault(Labels.REVISION, "");
    return job.askedRevision().equals(id) && !job.revision().equals(Optional.of(id))
        ? inOrderOfUse.size()
        : inOrderOfUse.lastIndexOf(id);
  }

  private static List<String> row(Entry entry) {
    return List.of(
        entry.revision(),
        Terminal.age(Duration.between(Instant.parse(entry.created()), Instant.now())),
        entry.running()
            ? "current"
            : entry.failure() != null
                ? "failed: " + entry.failure()
                : entry.previous() ? "previous" : "",
        Objects.requireNonNullElse(entry.image(), ""),
        String.join(", ", entry.changes()),
        Terminal.printable(Objects.requireNonNullElse(entry.snapshot(), "")));
  }
}
