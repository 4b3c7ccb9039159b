package dev.baton.cli.command;

import dev.baton.cli.job.LiveJob;
import picocli.CommandLine.Parameters;

/** The argument that names the job which a command is about. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class JobArgument {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "NAME, flinkdeployment/NAME or flinksessionjob/NAME.")
  String reference;

  LiveJob find(RootCommand parent) {
    return LiveJob.named(parent.client(), reference);
  }
}
