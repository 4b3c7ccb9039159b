package dev.baton.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.Terminal;
import dev.baton.cli.job.Changes;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.Summary;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What the commands that change a spec share: the job, and the wait for the change to be in place.
 */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Edit {
  @Mixin Target target;
  @Mixin Timeout timeout;
  @Mixin Output output;

  @Option(
      names = "--wait",
      arity = "0..1",
      defaultValue = "true",
      fallbackValue = "true",
      paramLabel = "BOOLEAN",
      description = "Show the steps until the job is Ready. Default: true.")
  boolean await;

  void apply(Terminal terminal, LiveJob job, String verb, Consumer<ObjectNode> change) {
    LiveJob changed = job.edit(change);
    PrintWriter progress = output.progress(terminal);
    progress.println(job.title() + " " + verb);
    LiveJob result = await ? Changes.toReady(changed, progress, timeout.limit) : changed;
    if (output.format != null) {
      output.print(terminal, Summary.of(result, Instant.now()), () -> {});
    }
  }
}
