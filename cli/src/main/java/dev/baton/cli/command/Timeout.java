package dev.baton.cli.command;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long a command waits. */
final class Timeout {
  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Give up waiting after this long, such as 10m. Default: never.")
  @Nullable Duration limit;
}
