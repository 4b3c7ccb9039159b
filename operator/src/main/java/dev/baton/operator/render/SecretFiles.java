package dev.baton.operator.render;

import static java.util.Objects.requireNonNull;

import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.Spellings;
import dev.baton.api.spec.SecretOption;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.ProjectedVolumeSource;
import io.fabric8.kubernetes.api.model.ProjectedVolumeSourceBuilder;
import java.util.List;

/**
 * How options get their values from Secrets that Baton never reads: the kubelet mounts each value
 * as a file named by its position, and an index tells the launch script which option it is.
 */
record SecretFiles(List<SecretOption> options) {
  static String option(SecretOption secret) {
    return Spellings.newest(requireNonNull(secret.option()));
  }

  String index() {
    StringBuilder index = new StringBuilder();
    for (int file = 0; file < options.size(); file++) {
      for (String key : FlinkOptions.spellings(option(options.get(file)))) {
        index.append(file).append(' ').append(ConfigYaml.quote(key)).append('\n');
      }
    }
    return index.toString();
  }

  ProjectedVolumeSource volume() {
    var volume = new ProjectedVolumeSourceBuilder();
    for (int file = 0; file < options.size(); file++) {
      var source = requireNonNull(options.get(file).secretKeyRef());
      volume
          .addNewSource()
          .withNewSecret()
          .withName(source.name())
          .withItems(
              new KeyToPathBuilder().withKey(source.key()).withPath(Integer.toString(file)).build())
          .endSecret()
          .endSource();
    }
    return volume.build();
  }
}
