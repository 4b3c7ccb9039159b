package dev.baton.cli.command;

import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.snapshot.JobReference;
import dev.baton.api.snapshot.SavepointSpec;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.ResourceWatch;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "savepoint",
    description =
        "Takes a savepoint, waits for it, and prints its path. Retention never deletes it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Savepoint implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin JobArgument target;
  @Mixin TimeoutOption timeout;
  @Mixin OutputOption output;

  @Option(
      names = "--directory",
      paramLabel = "URI",
      description = "Default: the job's savepoint directory.")
  @Nullable String directory;

  @Override
  public void run() {
    LiveJob job = target.find(parent).requireJob();
    FlinkStateSnapshot request = new FlinkStateSnapshot();
    request.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(job.namespace())
            .withGenerateName(job.name() + "-savepoint-")
            .build());
    request.setSpec(
        new FlinkStateSnapshotSpec(
            new JobReference(job.resource().getKind(), job.name()),
            new SavepointSpec(directory, null, false, null),
            null,
            0));
    FlinkStateSnapshot created = parent.client().resource(request).create();
    Terminal terminal = parent.terminal();
    terminal.err().println("flinkstatesnapshot/" + created.getMetadata().getName() + " created");
    Set<String> told = new HashSet<>();
    FlinkStateSnapshotStatus result =
        ResourceWatch.until(
                parent.client(),
                created,
                timeout.limit,
                snapshot -> {
                  Optional.ofNullable(snapshot.statusOrNew().message())
                      .filter(told::add)
                      .map(Terminal::printable)
                      .ifPresent(terminal.err()::println);
                  return snapshot.statusOrNew().isFinal();
                })
            .statusOrNew();
    if (result.state() != SnapshotState.COMPLETED) {
      throw new CommandFailure("no savepoint was taken: " + result.error());
    }
    output.print(terminal, result, () -> terminal.out().println(result.path()));
  }
}
