package dev.baton.e2e.snapshots;

import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Image;
import java.util.Map;

/** Flink's file systems for S3, each with the options that keep its client at the test's store. */
enum S3Plugin {
  HADOOP(
      "hadoop",
      Map.of(
          "s3.endpoint.region", "us-east-1",
          "fs.s3a.aws.credentials.provider",
              "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
          "fs.s3a.attempts.maximum", "1",
          "fs.s3a.retry.limit", "1")),
  PRESTO(
      "presto",
      Map.of(
          "presto.s3.use-instance-credentials", "false",
          "presto.s3.max-client-retries", "1",
          "presto.s3.max-error-retries", "1")),
  NATIVE("native", Map.of("s3.region", "us-east-1"));

  private final String name;

  @SuppressWarnings("ImmutableEnumChecker") // Map.of gives an immutable one.
  final Map<String, String> options;

  S3Plugin(String name, Map<String, String> options) {
    this.name = name;
    this.options = options;
  }

  String jar(Flink flink) {
    return "flink-s3-fs-" + name + "-" + flink.line() + ".0.jar";
  }

  /** The test job's image with this plugin in opt/, where the official images have it. */
  String image(Flink flink) {
    return Image.load(
        "test-job-" + name + ":" + flink.line(),
        flink.base(),
        image ->
            image
                .testJob(Flink.USRLIB)
                .flinkJar("flink-s3-fs-" + name + ":" + flink.line() + ".0", "/opt/flink/opt")
                // For pods that skip the image's entrypoint, and name this as FLINK_PLUGINS_DIR.
                .link("/opt/flink/opt/" + jar(flink), "/opt/flink/s3-plugins/s3"));
  }
}
