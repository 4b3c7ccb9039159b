package dev.baton.cli.command;

import dev.baton.cli.Plugin;
import dev.baton.cli.job.LiveJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(name = "resume", description = "Starts a suspended job again.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Resume implements Runnable {
  @ParentCommand Plugin plugin;
  @Mixin Edit edit;

  @Override
  public void run() {
    LiveJob job = edit.target.find(plugin).withJob();
    edit.apply(
        plugin.terminal(),
        job,
        "resuming",
        spec -> spec.withObject("/job").put("state", "running"));
  }
}
