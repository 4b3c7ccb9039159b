package dev.baton.cli.command;

import dev.baton.cli.Plugin;
import dev.baton.cli.Terminal;
import dev.baton.cli.job.Changes;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.Summary;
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
  @ParentCommand Plugin plugin;
  @Mixin Target target;
  @Mixin Output output;
  @Mixin Timeout timeout;

  @Option(
      names = {"-w", "--watch"},
      description =
          "Show each step until the job is Ready, and end with the downtime. Fails if the job stalls.")
  boolean watch;

  @Override
  public void run() {
    Terminal terminal = plugin.terminal();
    LiveJob job = target.find(plugin);
    boolean follows = watch && !(job.current() && job.status().ready());
    Summary summary =
        Summary.of(
            follows ? Changes.toReady(job, output.progress(terminal), timeout.limit) : job,
            Instant.now());
    output.print(terminal, summary, follows ? () -> {} : () -> summary.print(terminal));
  }
}
