package dev.baton.cli.command;

import dev.baton.api.status.Run;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.terminal.Terminal;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
   */
  record Entry(
      String revision,
      String created,
      boolean running,
      boolean previous,
      @Nullable String image,
      List<String> changes) {}

  @Override
  public void run() {
    LiveJob job = target.find(parent);
    Run run = job.status().current();
    List<Entry> entries = new ArrayList<>();
    Revision before = null;
    for (ControllerRevision record : job.records()) {
      Revision revision = RevisionRecords.read(record).orElse(null);
      if (revision != null) {
        entries.add(
            new Entry(
                revision.id(),
                record.getMetadata().getCreationTimestamp(),
                job.revision().equals(Optional.of(revision.id())),
                run != null && revision.id().equals(run.launch().previousRevision()),
                revision.spec().image(),
                before == null ? List.of() : revision.changedFields(before)));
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
                            Stream.of(List.of("REVISION", "AGE", "STATE", "IMAGE", "CHANGES")),
                            entries.stream().map(History::row))
                        .toList()));
  }

  private static List<String> row(Entry entry) {
    return List.of(
        entry.revision(),
        Terminal.age(Duration.between(Instant.parse(entry.created()), Instant.now())),
        entry.running() ? "current" : entry.previous() ? "previous" : "",
        Objects.requireNonNullElse(entry.image(), ""),
        String.join(", ", entry.changes()));
  }
}
