package dev.baton.e2e.harness;

/** The Flink lines that the local cluster has images of, or makes them on first use. */
public enum Flink {
  V1_18("1.18"),
  V1_19("1.19"),
  V1_20("1.20"),
  V2_0("2.0"),
  V2_1("2.1"),
  V2_2("2.2"),
  V2_3("2.3");

  public static final String USRLIB = "/opt/flink/usrlib";
  static final String JAR = USRLIB + "/test-job.jar";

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

  /** The image that has nothing but this Flink. */
  public String base() {
    return "flink:" + line;
  }

  /** This Flink with the test job in it, loaded into the cluster on first use. */
  public String image() {
    return Image.load(
        "test-job:" + line,
        base(),
        image -> {
          image.testJob(USRLIB);
          if (this == V1_18) {
            // Later distributions have this connector built in.
            image.flinkJar("flink-connector-datagen:1.18.1", USRLIB);
          }
        });
  }
}
