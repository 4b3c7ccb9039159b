package dev.baton.cli.command;

import dev.baton.cli.convert.ApacheConfigMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option --apache-config, which names a file with the Apache operator's own defaults. */
final class ApacheConfigOption {
  @Option(
      names = "--apache-config",
      paramLabel = "FILE",
      description =
          "The Apache operator's ConfigMap flink-operator-config, whose defaults are written out.")
  @Nullable String file;

  Optional<ApacheConfigMap> read() {
    return Optional.ofNullable(file).map(ApacheConfigMap::read);
  }
}
