package dev.baton.e2e.harness;

import dev.baton.testjob.TestJob;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The Flink lines that the local cluster has images of, or makes them on first use. */
public enum Flink {
  V1_18("1.18"),
  V1_19("1.19"),
  V1_20("1.20"),
  V2_1("2.1"),
  V2_2("2.2");

  static final String JAR = "/opt/flink/usrlib/test-job.jar";

  private static final ConcurrentMap<String, String> IMAGES = new ConcurrentHashMap<>();

  private final String line;

  Flink(String line) {
    this.line = line;
  }

  public String line() {
    return line;
  }

  /** The value of {@code spec.flinkVersion}. */
  public String version() {
    return "v" + line.replace('.', '_');
  }

  /** This Flink with the test job in it, loaded into the cluster on first use. */
  public String image() {
    return IMAGES.computeIfAbsent("test-job:" + line, image -> load(image, false));
  }

  /** The same with the S3 plugin in opt/, where the official images have it. */
  public String imageWithS3() {
    return IMAGES.computeIfAbsent("test-job-s3:" + line, image -> load(image, true));
  }

  /** The name of that plugin's jar. */
  public String s3Plugin() {
    return s3Plugins().toFile().list()[0];
  }

  private Path s3Plugins() {
    return Cluster.kubeconfig().getParent().resolveSibling("s3/plugins/" + line);
  }

  private String load(String image, boolean s3) {
    try {
      Path built =
          Path.of(TestJob.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(built)) {
        built = built.resolveSibling("test-job.jar"); // in an IDE, after `mvn package`
      }
      Path files = Cluster.ROOT.resolve("e2e-tests/target/" + image.replace(':', '-'));
      Path jar = files.resolve(JAR.substring(1));
      Files.createDirectories(jar.getParent());
      Files.write(jar, Files.readAllBytes(built));
      if (this == V1_18) {
        // Later distributions have this connector built in.
        fetch("flink-connector-datagen:1.18.1", jar.getParent());
      }
      if (s3) {
        Path opt = Files.createDirectories(files.resolve("opt/flink/opt"));
        Files.write(opt.resolve(s3Plugin()), Files.readAllBytes(s3Plugins().resolve(s3Plugin())));
        // For pods that skip the image's entrypoint, and name this as FLINK_PLUGINS_DIR.
        Path link =
            Files.createDirectories(files.resolve("opt/flink/s3-plugins/s3")).resolve(s3Plugin());
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, Path.of("/opt/flink/opt", s3Plugin()));
      }
      Cluster.script("image", image, "flink:" + line, files.toString()).require();
      return image;
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("cannot load the test job's image", e);
    }
  }

  private static void fetch(String artifact, Path directory) {
    Cluster.run(
            "mvn",
            "-B",
            "-q",
            "-N",
            "-f",
            Cluster.ROOT.resolve("pom.xml").toString(),
            "dependency:copy",
            "-Dartifact=org.apache.flink:" + artifact,
            "-DoutputDirectory=" + directory)
        .require();
  }
}
