package dev.baton.submitter.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.filesystem.RelativeFileStateHandle;
import org.apache.flink.util.InstantiationUtil;

/**
 * A copy of a savepoint's metadata that names its files by absolute paths.
 *
 * <p>A savepoint names them relative to its own directory. The changelog backend copies those names
 * into its checkpoints unchanged, where they point to nothing. So no checkpoint could be restored
 * until the backend has materialized the state again.
 */
public final class AbsoluteMetadata {
  /** Its directory, in the checkpoint directory of the run that restores it. */
  public static final String DIRECTORY = "restored";

  private AbsoluteMetadata() {}

  /** The path to restore from: that of the copy, or the given one if it is no savepoint's. */
  public static String of(String path, String checkpointDirectory, ClassLoader loader)
      throws StorageException {
    try {
      CheckpointMetadata metadata =
          Snapshot.read(path, loader)
              .filter(Snapshot::isSavepoint)
              .flatMap(Snapshot::metadata)
              .orElse(null);
      if (metadata == null) {
        return path;
      }
      Path copy = new Path(checkpointDirectory, DIRECTORY + "/" + Snapshot.METADATA);
      try (OutputStream out = copy.getFileSystem().create(copy, FileSystem.WriteMode.OVERWRITE)) {
        Checkpoints.storeCheckpointMetadata(withAbsolutePaths(metadata, loader), out);
      }
      return copy.getParent().toString();
    } catch (IOException | ClassNotFoundException e) {
      throw new StorageException("The metadata of " + path + " cannot be copied", e);
    }
  }

  /** Serializing the states reaches every file's handle, however each backend nests them. */
  private static CheckpointMetadata withAbsolutePaths(
      CheckpointMetadata metadata, ClassLoader loader) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new AbsolutePaths(bytes)) {
      out.writeObject(new ArrayList<>(metadata.getOperatorStates()));
    }
    List<OperatorState> states = InstantiationUtil.deserializeObject(bytes.toByteArray(), loader);
    return new CheckpointMetadata(
        metadata.getCheckpointId(),
        states,
        metadata.getMasterStates(),
        metadata.getCheckpointProperties());
  }

  private static final class AbsolutePaths extends ObjectOutputStream {
    AbsolutePaths(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      if (!(object instanceof RelativeFileStateHandle)) {
        return object;
      }
      FileStateHandle file = (FileStateHandle) object;
      return new FileStateHandle(file.getFilePath(), file.getStateSize());
    }
  }
}
