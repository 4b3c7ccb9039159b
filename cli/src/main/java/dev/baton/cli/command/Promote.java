package dev.baton.cli.command;

import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.Promotion;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.terminal.CommandFailure;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "promote",
    description = "Lets the revision that waits for its promotion take over.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Promote implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin EditOptions edit;

  @Override
  public void run() {
    LiveJob job = edit.target.find(parent).requireJob();
    JobSpec asked = job.ownSpec().job();
    String revision = job.askedRevision();
    if (asked == null || asked.promotion() != Promotion.MANUAL) {
      throw new CommandFailure(
          job.title() + " needs no promotion, since its spec.job.promotion is not Manual");
    }
    if (job.revision().equals(Optional.of(revision))) {
      throw new CommandFailure(
          job.title() + " has no revision to promote: " + revision + " is in place");
    }
    edit.apply(
        parent.terminal(),
        job,
        "promoting revision " + revision,
        spec -> spec.withObject("/job").put("promotedRevision", revision));
  }
}
