package dev.baton.e2e.harness;

import dev.baton.testjob.TestJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The files of an image that a test puts together. Paths in it are absolute. */
public final class Image {
  private static final ConcurrentMap<String, Path> LOADED = new ConcurrentHashMap<>();

  private final Path root;

  private Image(Path root) {
    this.root = root;
  }

  /** Loads it into the cluster, once for all tests, and returns its name. */
  public static String load(String name, String base, Consumer<Image> contents) {
    LOADED.computeIfAbsent(
        name,
        unused -> {
          Path root = files(name);
          Cluster.run("rm", "-rf", root.toString()).require();
          contents.accept(new Image(root));
          Cluster.script("image", name, base, root.toString()).require();
          return root;
        });
    return name;
  }

  /** Where its files are on this machine. */
  public static Path files(String name) {
    return Cluster.ROOT.resolve("e2e-tests/target/" + name.replace(':', '-'));
  }

  public Image testJob(String directory) {
    try {
      Path built =
          Path.of(TestJob.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      // It is a directory in an IDE, after `mvn package`.
      return copy(built.resolveSibling("test-job.jar"), directory);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Adds a released jar of Flink's, given as artifact:version. */
  public Image flinkJar(String artifact, String directory) {
    maven(
        "-N",
        // Later releases of this plugin read the artifact's parent POMs, which not all have.
        "org.apache.maven.plugins:maven-dependency-plugin:2.8:copy",
        "-Dartifact=org.apache.flink:" + artifact,
        "-DoutputDirectory=" + root + directory);
    return this;
  }

  /** Builds a module of e2e-tests that the usual build leaves out, and adds it with its jars. */
  public Image module(String name, String directory) {
    maven("package", "-Plarge,lint", "-pl", "e2e-tests/" + name);
    Path target = Cluster.ROOT.resolve("e2e-tests/" + name + "/target");
    Path lib = target.resolve("lib");
    try (Stream<Path> libraries = Files.exists(lib) ? Files.list(lib) : Stream.empty()) {
      libraries.forEach(jar -> copy(jar, directory));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return copy(target.resolve(name + ".jar"), directory);
  }

  public Image link(String file, String directory) {
    try {
      Path target = Path.of(file);
      Files.createSymbolicLink(place(directory).resolve(target.getFileName()), target);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Image copy(Path file, String directory) {
    try {
      Files.copy(file, place(directory).resolve(file.getFileName()));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path place(String directory) throws IOException {
    return Files.createDirectories(Path.of(root + directory));
  }

  private static void maven(String... arguments) {
    List<String> command = List.of("mvn", "-B", "-q", "-f", Cluster.ROOT + "/pom.xml");
    Cluster.run(Cluster.concat(command, arguments)).require();
  }
}
