package dev.baton.operator.decide.model;

import dev.baton.api.status.Run;

/** Reads the paths of checkpoints and savepoints. */
public final class SnapshotPaths {
  private static final String STOPS = "/baton-";
  private static final String SCHEME_AND_HOST = "^[^/]*:(//[^/]*)?";
  private static final String GENERATED =
      "savepoint-[0-9a-f]{6}-[0-9a-f]{12}|[0-9a-f]{32}/chk-\\d+";

  private SnapshotPaths() {}

  /**
   * One location can be written in many ways, so only the names that Flink generated are compared.
   */
  public static boolean same(String a, String b) {
    return name(a).equals(name(b));
  }

  /** A savepoint's name, or a checkpoint's together with its job's id. */
  public static String name(String path) {
    String directory = directory(path);
    int last = directory.lastIndexOf('/');
    return directory.substring(
        (directory.startsWith("chk-", last + 1) ? directory.lastIndexOf('/', last - 1) : last) + 1);
  }

  /**
   * Tells snapshots apart even if a user has named them, as in {@code january/state} and {@code
   * february/state}. The scheme and the host are left out, since they can be written in many ways.
   */
  public static String identity(String path) {
    String name = name(path);
    return name.matches(GENERATED)
        ? name
        : Ids.hex(directory(path.replaceFirst(SCHEME_AND_HOST, "")));
  }

  public static boolean isCheckpoint(String path) {
    return directory(path).matches(".*/chk-\\d+");
  }

  /** Whether the path leads through that directory, under whatever scheme. */
  public static boolean isUnder(String path, String directory) {
    return (directory(path) + "/")
        .contains(directory("/" + directory.replaceFirst("^[^/]*:", "")) + "/");
  }

  /** The snapshot's own directory, without doubled or final slashes. */
  private static String directory(String path) {
    return path.replaceAll("/+", "/").replaceFirst("/(_metadata)?$", "");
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
