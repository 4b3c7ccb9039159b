package dev.baton.cli.command;

import dev.baton.cli.convert.OldKind;
import dev.baton.cli.migrate.Migration;
import dev.baton.cli.migrate.MigrationRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "migrate",
    description =
        "Moves a live job from the Apache, Spotify or Lyft operator, with its state. It can be interrupted and run again.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Migrate implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin TimeoutOption timeout;
  @Mixin ApacheConfigOption apacheConfig;

  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "The name of the other operator's resource, which Baton's gets too.")
  String name;

  @Option(
      names = "--from",
      paramLabel = "KIND",
      description =
          "apache, apache_session_job, apache_blue_green, spotify or lyft, if several have that name.")
  @Nullable OldKind from;

  @Option(
      names = "--dry-run",
      description = "Check everything that can be, print Baton's resource, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--delete-old",
      description =
          "Delete the old resource once the job is Ready. The Lyft operator cannot stop a job otherwise.")
  boolean deleteOld;

  @Option(
      names = "--spec-only",
      description = "Go on even if the options that the old job runs with cannot be read.")
  boolean specOnly;

  @Option(
      names = "--flink-version",
      paramLabel = "VERSION",
      description = "The version in the image, such as 1.20, in place of the resource's.")
  @Nullable String flinkVersion;

  @Option(
      names = "--session",
      paramLabel = "NAME",
      description = "For a FlinkSessionJob: Baton's session cluster.")
  @Nullable String session;

  @Override
  public void run() {
    Migration.run(
        parent.client(),
        parent.terminal(),
        new MigrationRequest(
            name,
            from,
            dryRun,
            deleteOld,
            specOnly,
            flinkVersion,
            session,
            apacheConfig.read().orElse(null),
            timeout.limit));
  }
}
