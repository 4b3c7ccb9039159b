package dev.baton.cli.command;

import dev.baton.cli.Plugin;
import dev.baton.cli.job.LiveJob;
import picocli.CommandLine.Parameters;

/** The job that a command is about. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Target {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "NAME, flinkdeployment/NAME or flinksessionjob/NAME.")
  String reference;

  LiveJob find(Plugin plugin) {
    return LiveJob.named(plugin.client(), reference);
  }
}
