package dev.baton.submitter.storage;

import dev.baton.submitter.report.Problem;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectStreamException;
import java.util.Optional;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.checkpoint.metadata.MetadataSerializers;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A complete checkpoint or savepoint. */
public final class Snapshot {
  public static final String METADATA = "_metadata";

  private final String path;
  private final long checkpointId;
  private final @Nullable CheckpointMetadata metadata;

  private final long writtenAt;

  private Snapshot(
      String path, long checkpointId, long writtenAt, @Nullable CheckpointMetadata metadata) {
    this.writtenAt = writtenAt;
    this.path = path;
    this.checkpointId = checkpointId;
    this.metadata = metadata;
  }

  /**
   * Reads the snapshot at a directory or a metadata file. It is empty if the metadata is absent or
   * cut short; any other failure is an exception, so that older state is never chosen by mistake.
   */
  public static Optional<Snapshot> read(String path, ClassLoader loader) throws IOException {
    Path location = new Path(path);
    FileStatus file = StoredFiles.status(new Path(location, METADATA));
    if (file == null) {
      file = StoredFiles.status(location);
    }
    try (InputStream in = file == null || file.isDir() ? null : StoredFiles.open(file.getPath())) {
      if (file == null || in == null) {
        // A directory without permissions looks empty, too, until it is listed.
        StoredFiles.list(location);
        return Optional.empty();
      }
      return parse(path, file.getModificationTime(), in, loader);
    }
  }

  private static Optional<Snapshot> parse(
      String path, long writtenAt, InputStream in, ClassLoader loader) throws IOException {
    EndAwareStream source = new EndAwareStream(in);
    DataInputStream data = new DataInputStream(source);
    long checkpointId = 0;
    try {
      data.mark(2 * Integer.BYTES + Long.BYTES);
      if (data.readInt() != Checkpoints.HEADER_MAGIC_NUMBER) {
        throw new Problem(path + " is not a Flink checkpoint or savepoint.");
      }
      int version = data.readInt();
      // Every format so far begins with the id.
      checkpointId = data.readLong();
      data.reset();
      return Optional.of(
          new Snapshot(
              path,
              checkpointId,
              writtenAt,
              isKnown(version) ? Checkpoints.loadCheckpointMetadata(data, loader, path) : null));
    } catch (IOException | RuntimeException e) {
      if (source.ended) {
        return Optional.empty();
      }
      if (e instanceof ObjectStreamException
          || ExceptionUtils.findThrowable(e, ClassNotFoundException.class).isPresent()) {
        return Optional.of(new Snapshot(path, checkpointId, writtenAt, null));
      }
      throw e instanceof Problem
          ? (Problem) e
          : new Problem("The snapshot " + path + " cannot be read", e);
    }
  }

  private static boolean isKnown(int version) {
    try {
      MetadataSerializers.getSerializer(version);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  public String path() {
    return path;
  }

  public long checkpointId() {
    return checkpointId;
  }

  public boolean isSavepoint() {
    CheckpointProperties properties = metadata == null ? null : metadata.getCheckpointProperties();
    return properties == null
        ? path.matches(".*/savepoint-[^/]*(/|/" + METADATA + ")?")
        : properties.isSavepoint();
  }

  /** When its metadata was written, in milliseconds since 1970. */
  public long writtenAt() {
    return writtenAt;
  }

  /** The bytes of state in it; 0 if this Flink does not understand the format. */
  public long size() {
    return metadata == null
        ? 0
        : metadata.getOperatorStates().stream().mapToLong(OperatorState::getStateSize).sum();
  }

  /** Empty if this Flink does not understand the format. */
  public Optional<CheckpointMetadata> metadata() {
    return Optional.ofNullable(metadata);
  }

  /** Notes a read past the end, which Flink's parsers report with exceptions of many types. */
  private static final class EndAwareStream extends FilterInputStream {
    private boolean ended;

    EndAwareStream(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      return noteEnd(in.read());
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return noteEnd(in.read(buffer, offset, length));
    }

    private int noteEnd(int result) {
      ended |= result < 0;
      return result;
    }
  }
}
