package dev.baton.operator.render;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.flink.configuration.GlobalConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the rendered configuration back with Flink's own parser. */
class ConfigYamlTest {
  @TempDir Path conf;

  @Test
  void anyTextArrivesUnchanged() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Map<String, String> options = new HashMap<>();
      for (int i = 0; i < 10; i++) {
        int pieces = random.nextInt(20) == 0 ? 600 : 8;
        options.put(
            "job." + i + Samples.awkwardText(random, pieces), Samples.awkwardText(random, pieces));
      }
      assertThat(asFlinkReads(options)).as("seed %d", seed).containsAllEntriesOf(options);
    }
  }

  @Test
  void anOptionMayBeThePrefixOfAnother() throws IOException {
    Map<String, String> options = Map.of("a", "1", "a.b", "2", "a.b.c", "3");
    assertThat(asFlinkReads(options)).containsAllEntriesOf(options);
  }

  @ParameterizedTest
  @CsvSource({
    "state.checkpoints.dir, file:///c, file:///c/baton-archive",
    "state.savepoints.dir, s3://b/s/, s3://b/s/baton-archive",
    "state.checkpoints.dir, s3://b/_entropy_/c, s3://b/c/baton-archive",
    "state.checkpoints.dir, s3://b/c-_entropy_/d, s3://b/c-/d/baton-archive",
    "state.checkpoints.dir, s3://b/c/_entropy_, s3://b/c/baton-archive",
    "state.checkpoints.dir, s3://b_entropy_/c, s3://b_entropy_/c/baton-archive",
    "state.checkpoints.dir, s3://b_entropy_/_entropy_/c, s3://b_entropy_/c/baton-archive",
    "jobmanager.archive.fs.dir, s3://b/own, s3://b/own",
    "no.directory, x,"
  })
  void archivesLieBesideTheState(String option, String directory, String expected)
      throws IOException {
    var read = asFlinkReads(Map.of(option, directory, "s3.entropy.key", "_entropy_"));
    assertThat(read.get("jobmanager.archive.fs.dir")).isEqualTo(expected);
  }

  private Map<String, String> asFlinkReads(Map<String, String> options) throws IOException {
    var cluster =
        Samples.cluster(spec -> options.forEach(spec.putObject("flinkConfiguration")::put));
    Files.writeString(
        conf.resolve("config.yaml"), cluster.configMap("", "").getData().get("config.yaml"));
    return GlobalConfiguration.loadConfiguration(conf.toString()).toMap();
  }
}
