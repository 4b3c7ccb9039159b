package dev.baton.submitter.restore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.taskmanager.TaskManagerRuntimeInfo;
import org.apache.flink.util.FileUtils;

/**
 * The files that one TaskManager process has staged for one job, or has kept from its last one.
 * Beside each lies a receipt, which is written last, with the file's source, its size, and the time
 * at which its inode last changed. Any write to the file changes that time and no program can set
 * it, so a file that still matches its receipt is as it was downloaded or kept.
 */
public final class StagingDirectory {
  private static final ConfigOption<String> ROCKSDB_DIRECTORIES =
      ConfigOptions.key("state.backend.rocksdb.localdir")
          .stringType()
          .defaultValue("")
          .withDeprecatedKeys("state.backend.rocksdb.checkpointdir");

  private static final String PREFIX = "baton-staged-";
  private static final String KEPT = "kept";
  private static final String OF_POD = PREFIX + System.getenv("HOSTNAME") + "_";
  private static final String OF_PROCESS =
      OF_POD + ManagementFactory.getRuntimeMXBean().getStartTime() + "_";
  private static final String RECEIPT = ".receipt";

  private final Path path;

  StagingDirectory(Path path) {
    this.path = path;
  }

  /** The directory in which RocksDB works, or an empty text for the TaskManager's own. */
  static String parentIn(ReadableConfig options) {
    return rocksDbDirectories(options).findFirst().orElse("");
  }

  /** Flink picks one of several at random, and a file can only be linked within its file system. */
  public static boolean isAmbiguousIn(ReadableConfig options) {
    return rocksDbDirectories(options).count() > 1;
  }

  private static Stream<String> rocksDbDirectories(ReadableConfig options) {
    return Stream.of(options.get(ROCKSDB_DIRECTORIES).split(",|" + File.pathSeparator, -1))
        .map(String::trim)
        .filter(directory -> !directory.isEmpty())
        .map(
            directory ->
                directory.startsWith("file:") ? URI.create(directory).getPath() : directory);
  }

  static StagingDirectory of(String parent, TaskManagerRuntimeInfo taskManager, JobID job) {
    return named(parent, taskManager, job.toString());
  }

  /** Where tasks that have ended leave their files. */
  static StagingDirectory ofKeptFiles(String parent, TaskManagerRuntimeInfo taskManager) {
    return named(parent, taskManager, KEPT);
  }

  /** Nothing that another process has left is trusted, since its node may have lost power. */
  private static StagingDirectory named(
      String parent, TaskManagerRuntimeInfo taskManager, String suffix) {
    File own = taskManager.getTmpWorkingDirectory();
    // Its own directory is <base>/tm_<id>/tmp, and the pod's next process will have another id.
    Path base = parent.isEmpty() ? own.getParentFile().getParentFile().toPath() : Paths.get(parent);
    UUID id = UUID.nameUUIDFromBytes(own.toString().getBytes(UTF_8));
    return new StagingDirectory(base.resolve(OF_PROCESS + id + "_" + suffix));
  }

  /**
   * Deletes what a killed process has left: all of this pod's, and on a volume that outlives pods,
   * what any pod has held for much longer than it would.
   */
  void deleteLeftovers() {
    File[] siblings = path.toFile().getParentFile().listFiles();
    for (File other : siblings == null ? new File[0] : siblings) {
      String name = other.getName();
      long longest = TimeUnit.HOURS.toMillis(name.endsWith("_" + KEPT) ? 1 : 24);
      boolean overdue =
          name.startsWith(PREFIX) && System.currentTimeMillis() - other.lastModified() > longest;
      if ((overdue || name.startsWith(OF_POD)) && !name.startsWith(OF_PROCESS)) {
        FileUtils.deleteDirectoryQuietly(other);
      }
    }
  }

  /** A directory for one restore, which Flink may change. It is not created. */
  Path scratch() {
    return path.resolveSibling(OF_PROCESS + "restore-" + UUID.randomUUID());
  }

  Path path() {
    return path;
  }

  /** The volume may outlive the pod, so all is deleted when the process ends. */
  void create() throws IOException {
    Files.createDirectories(path).toFile().deleteOnExit();
  }

  boolean exists() {
    return Files.exists(path);
  }

  /** Takes the other directory's files, unless this one has its own. The other is gone then. */
  void takeOver(StagingDirectory other) throws IOException {
    if (exists()) {
      other.delete();
    } else if (other.exists()) {
      Files.move(other.path, path).toFile().deleteOnExit();
      names().forEach(this::deleteOnExit);
    }
  }

  private void deleteOnExit(String name) {
    file(name).toFile().deleteOnExit();
    file(name + RECEIPT).toFile().deleteOnExit();
  }

  Path file(String name) {
    return path.resolve(name);
  }

  void fetch(StateFile file, CloseableRegistry cancellation) throws IOException {
    String name = file.stagedName();
    remove(name);
    deleteOnExit(name);
    try {
      file.download(file(name), true, cancellation);
      writeReceipt(name, file.source());
    } catch (IOException e) {
      remove(name);
      throw e;
    }
  }

  /** Adds a file of a database. It counts only once it has a receipt. */
  void link(String name, Path original) throws IOException {
    remove(name);
    deleteOnExit(name);
    Files.createLink(file(name), original);
  }

  /**
   * Returns false while the file has another name too, whose removal will change its inode. The
   * receipt names no source, so the file is compared with the snapshot's before it is used.
   */
  boolean writeReceiptIfOnlyLink(String name) throws IOException {
    boolean only = Files.getAttribute(file(name), "unix:nlink").equals(1);
    if (only) {
      writeReceipt(name, "");
    }
    return only;
  }

  private void writeReceipt(String name, String source) throws IOException {
    Files.write(file(name + RECEIPT), (stamp(name) + "\n" + source).getBytes(UTF_8));
  }

  /** The sources of the files that match their receipts, by name. */
  Map<String, String> intactFiles() throws IOException {
    Map<String, String> sources = new HashMap<>();
    for (String name : names()) {
      if (Files.exists(file(name)) && Files.exists(file(name + RECEIPT))) {
        String[] receipt =
            new String(Files.readAllBytes(file(name + RECEIPT)), UTF_8).split("\n", 2);
        if (receipt.length == 2 && receipt[0].equals(stamp(name))) {
          sources.put(name, receipt[1]);
        }
      }
    }
    return sources;
  }

  /** Whether the intact file that came from that source is a copy of this one. */
  boolean holds(StateFile file, String source, CloseableRegistry cancellation) throws IOException {
    // A native savepoint, and a checkpoint that is not incremental, upload every file again.
    return source.equals(file.source())
        || file.endsLike(file(file.stagedName()).toFile(), cancellation);
  }

  /** Removes all other files, and returns the size of those that are left. */
  long retain(Set<String> wanted) throws IOException {
    long bytes = 0;
    for (String name : names()) {
      if (wanted.contains(name)) {
        bytes += Files.size(file(name));
      } else {
        remove(name);
      }
    }
    return bytes;
  }

  /** Whether that many more bytes fit beside the staged files. */
  boolean hasRoomFor(long bytes) throws IOException {
    return new DiskBudget(path, FileUtils.getDirectoryFilesSize(path), System.getenv())
        .reserve(bytes);
  }

  void delete() {
    FileUtils.deleteDirectoryQuietly(path.toFile());
  }

  void remove(String name) throws IOException {
    Files.deleteIfExists(file(name + RECEIPT));
    Files.deleteIfExists(file(name));
  }

  private Set<String> names() throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .map(file -> file.getFileName().toString().replace(RECEIPT, ""))
          .collect(Collectors.toSet());
    }
  }

  private String stamp(String name) throws IOException {
    return Files.size(file(name)) + " " + Files.getAttribute(file(name), "unix:ctime");
  }
}
