package dev.baton.cli.command;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option --timeout, which limits how long a command waits. */
final class TimeoutOption {
  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Give up waiting after this long, such as 10m. Default: never.")
  @Nullable Duration limit;
}
