package dev.baton.submitter.program;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.report.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;

/**
 * The files of {@code user.artifacts.artifact-list}, as a JobManager in application mode provides
 * them: jars join the class path, and other files lie in a directory for main() to read.
 *
 * <p>The headers of {@code user.artifacts.http-headers} are sent for each of them.
 */
final class Artifacts {
  // Flink 1.18 lacks the class that defines these options.
  private static final ConfigOption<List<String>> LIST =
      ConfigOptions.key("user.artifacts.artifact-list").stringType().asList().defaultValues();
  private static final ConfigOption<String> BASE_DIRECTORY =
      ConfigOptions.key("user.artifacts.base-dir")
          .stringType()
          .defaultValue("/opt/flink/artifacts");
  private static final ConfigOption<Boolean> RAW_HTTP =
      ConfigOptions.key("user.artifacts.raw-http-enabled").booleanType().defaultValue(false);
  static final ConfigOption<Map<String, String>> HEADERS =
      ConfigOptions.key("user.artifacts.http-headers")
          .mapType()
          .defaultValue(Collections.emptyMap());

  /** The jars that were in the pod already. */
  final List<File> presentJars = new ArrayList<>();

  final List<File> fetchedJars = new ArrayList<>();

  Artifacts(Attempt attempt, Configuration options) throws IOException {
    for (String entry : options.get(LIST)) {
      add(entry.trim(), attempt, options);
    }
  }

  private void add(String address, Attempt attempt, Configuration options) throws IOException {
    String name = address.replaceFirst("\\?.*", "").replaceFirst(".*/", "");
    File local = JarLocations.localFile(address);
    if (local != null && !local.isFile()) {
      throw new Problem("There is no file " + local + " in the pod. Check " + LIST.key() + ".");
    }
    if (address.matches("(?is)http:.*") && !options.get(RAW_HTTP)) {
      throw new Problem(
          LIST.key()
              + " has an http address for "
              + name
              + ". Use https, or set "
              + RAW_HTTP.key()
              + " to true.");
    }
    if (!name.endsWith(".jar")) {
      if (!address.startsWith("local:")) {
        Path directory =
            Paths.get(options.get(BASE_DIRECTORY), attempt.namespace(), attempt.name());
        Download.fetch(address, options.get(HEADERS), create(directory, name), LIST.key());
      }
    } else if (local != null) {
      presentJars.add(local);
    } else {
      fetchedJars.add(Download.jar(address, options.get(HEADERS), LIST.key()));
    }
  }

  private static File create(Path directory, String name) throws Problem {
    try {
      return Files.createDirectories(directory).resolve(name).toFile();
    } catch (IOException e) {
      throw new Problem(
          "Set " + BASE_DIRECTORY.key() + " to a directory that the pod can write to", e);
    }
  }
}
