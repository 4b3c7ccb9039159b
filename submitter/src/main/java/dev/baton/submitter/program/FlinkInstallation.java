package dev.baton.submitter.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.security.SecurityConfiguration;
import org.apache.flink.runtime.security.SecurityUtils;

/** The Flink in the user's image. */
public final class FlinkInstallation {
  private final File home;
  private final Configuration configuration;

  public FlinkInstallation(File home, Configuration configuration) {
    this.home = home.getAbsoluteFile();
    this.configuration = configuration;
  }

  /** Reads FLINK_CONF_DIR and sets up plugins, file systems and security for the whole JVM. */
  public static FlinkInstallation load() throws Exception {
    Configuration configuration = GlobalConfiguration.loadConfiguration();
    FileSystem.initialize(
        configuration, PluginUtils.createPluginManagerFromRootFolder(configuration));
    SecurityUtils.install(new SecurityConfiguration(configuration));
    // FLINK_HOME may be a directory of links, which the launch script has made in this pod alone.
    String home = System.getenv().getOrDefault("FLINK_HOME", "/opt/flink");
    return new FlinkInstallation(
        new File(System.getenv().getOrDefault("BATON_FLINK_HOME", home)), configuration);
  }

  /** A copy of the cluster's configuration. */
  public Configuration configuration() {
    return new Configuration(configuration);
  }

  /** Whether the file is part of the installation, so that every pod has it. */
  boolean contains(File file) {
    return file.toPath().startsWith(home.toPath());
  }

  /** The jars in and below usrlib, in a fixed order. */
  List<File> userLibraries() throws IOException {
    File usrlib = new File(home, "usrlib");
    if (!usrlib.isDirectory()) {
      return Collections.emptyList();
    }
    try (Stream<java.nio.file.Path> files =
        Files.walk(usrlib.toPath(), FileVisitOption.FOLLOW_LINKS)) {
      return files
          .sorted()
          .map(java.nio.file.Path::toFile)
          .filter(file -> file.isFile() && file.getName().endsWith(".jar"))
          .collect(Collectors.toList());
    }
  }
}
