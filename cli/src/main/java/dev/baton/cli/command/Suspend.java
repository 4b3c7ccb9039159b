package dev.baton.cli.command;

import dev.baton.cli.job.LiveJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(name = "suspend", description = "Stops a job by its upgradeMode, and removes its pods.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Suspend implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin EditOptions edit;

  @Override
  public void run() {
    LiveJob job = edit.target.find(parent).requireJob();
    edit.apply(
        parent.terminal(),
        job,
        "suspending",
        spec -> spec.withObject("/job").put("state", "suspended"));
  }
}
