package dev.baton.operator.decide.model;

import dev.baton.api.status.Run;

/** Reads the paths of checkpoints and savepoints. */
public final class SnapshotPaths {
  private static final String STOPS = "/baton-";

  private SnapshotPaths() {}

  /**
   * One location can be written in many ways, so only the names that Flink generated are compared.
   */
  public static boolean same(String a, String b) {
    return name(a).equals(name(b));
  }

  /** A savepoint's name, or a checkpoint's together with its job's id. */
  public static String name(String path) {
    String directory = path.replaceFirst("/+(_metadata)?$", "");
    int last = directory.lastIndexOf('/');
    return directory.substring(
        (directory.startsWith("chk-", last + 1) ? directory.lastIndexOf('/', last - 1) : last) + 1);
  }

  public static String parent(String directory) {
    return directory.substring(0, Math.max(0, directory.lastIndexOf('/')));
  }

  /** The directory under which the savepoints go that Baton takes to stop or check that job. */
  public static String stopDirectory(String savepointDirectory, String jobId) {
    return savepointDirectory.replaceFirst("/+$", "") + STOPS + jobId;
  }

  /** Whether Baton took that savepoint to stop or check a job, rather than on request. */
  public static boolean isInStopDirectory(String path) {
    return path.matches(".*" + STOPS + "[0-9a-f]{32}/[^/]+/savepoint-[^/]+/*");
  }

  /** Whether Baton stopped the run with that savepoint, rather than someone by hand. */
  public static boolean isOfStop(Run run, String path) {
    String stops = STOPS + run.attempt().jobId() + "/";
    return path.contains(stops) && !path.contains(stops + "check-");
  }
}
