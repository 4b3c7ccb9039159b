package dev.baton.cli.command;

import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.ResourceWatch;
import dev.baton.cli.job.StatusSummary;
import dev.baton.cli.terminal.Terminal;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "status",
    description = "Shows how a job stands and, if anything is wrong, the cause and what to do.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Status implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin JobArgument target;
  @Mixin OutputOption output;
  @Mixin TimeoutOption timeout;

  @Option(
      names = {"-w", "--watch"},
      description =
          "Show each step until the job is Ready, and end with the downtime. Fails if the job stalls.")
  boolean watch;

  @Override
  public void run() {
    Terminal terminal = parent.terminal();
    LiveJob job = target.find(parent);
    boolean follows = watch && !(job.statusIsCurrent() && job.status().ready());
    StatusSummary summary =
        StatusSummary.of(
            follows ? ResourceWatch.toReady(job, output.progress(terminal), timeout.limit) : job,
            Instant.now());
    output.print(terminal, summary, follows ? () -> {} : () -> summary.print(terminal));
  }
}
