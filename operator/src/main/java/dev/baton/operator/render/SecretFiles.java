package dev.baton.operator.render;

import static java.util.Objects.requireNonNull;

import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.Spellings;
import dev.baton.api.spec.SecretOption;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How options get their values from Secrets that Baton never reads: the kubelet mounts each value
 * as a file named by its position, and an index tells the launch script which option it is.
 */
record SecretFiles(List<SecretOption> options) {
  static String option(SecretOption secret) {
    return Spellings.newest(requireNonNull(secret.option()));
  }

  String index(UnaryOperator<String> written) {
    StringBuilder index = new StringBuilder();
    for (int file = 0; file < options.size(); file++) {
      for (String key : FlinkOptions.spellings(option(options.get(file)))) {
        index.append(file).append(' ').append(written.apply(key)).append('\n');
      }
    }
    return index.toString();
  }

  void mountIn(FlinkPod pod) {
    for (int file = 0; file < options.size(); file++) {
      pod.mountSecret(requireNonNull(options.get(file).secretKeyRef()), Integer.toString(file));
    }
  }
}
