package dev.baton.submitter.storage;

import dev.baton.submitter.report.Problem;
import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * File access that tells "not there" from "cannot be read", which Flink's local file system does
 * not.
 */
public final class StoredFiles {
  private StoredFiles() {}

  /** The sorted entries of a directory, or none if it does not exist. */
  public static List<FileStatus> list(Path directory) throws IOException {
    FileSystem fileSystem = directory.getFileSystem();
    FileStatus[] entries;
    try {
      entries = fileSystem.listStatus(directory);
    } catch (FileNotFoundException e) {
      entries = null;
    }
    if (entries == null) {
      if (!fileSystem.exists(directory)) {
        return Collections.emptyList();
      }
      // It may have been created between the two calls.
      entries = fileSystem.listStatus(directory);
    }
    if (entries == null) {
      throw new Problem("The directory " + directory + " cannot be listed.");
    }
    Arrays.sort(entries, Comparator.comparing(entry -> entry.getPath().getName()));
    return Arrays.asList(entries);
  }

  /** The subdirectories whose whole name matches. */
  public static List<Path> subdirectories(Path directory, Pattern name) throws IOException {
    return list(directory).stream()
        .filter(FileStatus::isDir)
        .map(entry -> entry.getPath().getName())
        .filter(entry -> name.matcher(entry).matches())
        .map(entry -> new Path(directory, entry))
        .collect(Collectors.toList());
  }

  /** Null if there is no such file or directory. */
  public static @Nullable FileStatus status(Path path) throws IOException {
    try {
      return path.getFileSystem().getFileStatus(path);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  /** Null if there is no such file. */
  static @Nullable InputStream open(Path file) throws IOException {
    FileSystem fileSystem = file.getFileSystem();
    try {
      return openAndPeek(fileSystem, file);
    } catch (IOException e) {
      return openIfItExists(fileSystem, file);
    }
  }

  /**
   * Like {@link #open}, but believes a distributed file system at once when it says "not found".
   * The local one says that of an unreadable file too.
   */
  static @Nullable InputStream openWithOneRequest(Path file) throws IOException {
    FileSystem fileSystem = file.getFileSystem();
    try {
      return openAndPeek(fileSystem, file);
    } catch (IOException e) {
      return e instanceof FileNotFoundException && fileSystem.isDistributedFS()
          ? null
          : openIfItExists(fileSystem, file);
    }
  }

  /** The file may have been written since the first try. One that cannot be read fails again. */
  private static @Nullable InputStream openIfItExists(FileSystem fileSystem, Path file)
      throws IOException {
    return fileSystem.exists(file) ? openAndPeek(fileSystem, file) : null;
  }

  /** Some file systems, such as Presto's S3, look for the file only at the first read. */
  private static InputStream openAndPeek(FileSystem fileSystem, Path file) throws IOException {
    InputStream in = new BufferedInputStream(fileSystem.open(file));
    try {
      in.mark(1);
      in.read();
      in.reset();
      return in;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(in);
      throw e;
    }
  }
}
