package dev.baton.operator.remote;

import java.util.regex.Pattern;

/** Builds Flink's paths. An id that is empty or malformed never reaches a JobManager. */
final class FlinkPaths {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");

  private FlinkPaths() {}

  static String job(String jobId) {
    return "/jobs/" + id(jobId);
  }

  static String id(String id) {
    if (!ID.matcher(id).matches()) {
      throw new IllegalStateException("Not a Flink id: " + id);
    }
    return id;
  }

  static String requirements(String jobId) {
    return job(jobId) + "/resource-requirements";
  }
}
