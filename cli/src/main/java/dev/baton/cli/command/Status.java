package dev.baton.cli.command;

import dev.baton.cli.job.JobList;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.ResourceWatch;
import dev.baton.cli.job.StatusSummary;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "status",
    description =
        "Shows how a job stands and, if anything is wrong, the cause and what to do. Without a name, lists the jobs, the worst first.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Status implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin OutputOption output;
  @Mixin TimeoutOption timeout;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      description = JobArgument.DESCRIPTION)
  @Nullable String reference;

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "List the jobs of all namespaces.")
  boolean allNamespaces;

  @Option(
      names = {"-w", "--watch"},
      description =
          "Show each step until the job is Ready, and end with the downtime. Fails if the job stalls.")
  boolean watch;

  @Override
  public void run() {
    if (reference == null && watch) {
      throw new CommandFailure("--watch follows one job; give its NAME");
    }
    if (reference != null && allNamespaces) {
      throw new CommandFailure(
          "--all-namespaces lists jobs; leave out the NAME, or use --namespace");
    }
    if (reference == null) {
      list();
    } else {
      show(LiveJob.named(parent.client(), reference));
    }
  }

  private void list() {
    Terminal terminal = parent.terminal();
    String namespace = allNamespaces ? null : parent.client().getNamespace();
    JobList jobs = JobList.of(LiveJob.all(parent.client(), namespace));
    output.print(
        terminal,
        jobs,
        () -> {
          if (jobs.items().isEmpty()) {
            terminal
                .err()
                .println(
                    "Baton has no jobs in "
                        + (allNamespaces ? "any namespace." : "the namespace " + namespace + "."));
          } else {
            jobs.print(
                terminal,
                Instant.now(),
                allNamespaces ? Set.of(JobList.Column.NAMESPACE) : Set.of());
          }
        });
  }

  private void show(LiveJob named) {
    Terminal terminal = parent.terminal();
    LiveJob job =
        watch
            ? ResourceWatch.toCurrentData(named, output.progress(terminal), timeout.limit)
            : named;
    boolean follows = watch && !(job.statusIsCurrent() && job.status().ready());
    LiveJob shown =
        follows ? ResourceWatch.toReady(job, output.progress(terminal), timeout.limit) : job;
    if (!follows || output.format != null) {
      Instant now = Instant.now();
      StatusSummary summary = StatusSummary.of(shown, now);
      output.print(terminal, summary, () -> summary.print(terminal, now));
    }
  }
}
