package dev.baton.cli.command;

import dev.baton.cli.job.LiveJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(name = "resume", description = "Starts a suspended job again.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Resume implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin EditOptions edit;

  @Override
  public void run() {
    LiveJob job = edit.target.find(parent).requireJob();
    edit.apply(
        parent.terminal(),
        job,
        "resuming",
        spec -> spec.withObject("/job").put("state", "running"));
  }
}
