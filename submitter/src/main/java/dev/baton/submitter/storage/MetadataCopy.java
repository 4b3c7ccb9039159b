package dev.baton.submitter.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.filesystem.RelativeFileStateHandle;
import org.apache.flink.util.InstantiationUtil;

/**
 * Copies of a snapshot's metadata, which name its files by absolute paths and so can be stored
 * anywhere. Flink's web UI shows such a copy as the restored snapshot.
 */
public final class MetadataCopy {
  /** Its directory, in the checkpoint directory of the run that restores it. */
  public static final String DIRECTORY = "restored";

  private MetadataCopy() {}

  /**
   * The path for the changelog backend to restore from: that of a copy, or the given one if it is
   * no savepoint's. A savepoint names its files relative to its own directory. That backend copies
   * the names into its checkpoints unchanged, where they would point to nothing.
   */
  public static String ofSavepoint(String path, String checkpointDirectory, ClassLoader loader)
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
      Map<OperatorID, OperatorID> all = new HashMap<>();
      metadata
          .getOperatorStates()
          .forEach(state -> all.put(state.getOperatorID(), state.getOperatorID()));
      return store(of(metadata, all, loader), checkpointDirectory);
    } catch (IOException e) {
      throw new StorageException("The metadata of " + path + " cannot be copied", e);
    }
  }

  /** Writes a copy into a run's directory, and returns the path to restore it from. */
  public static String store(CheckpointMetadata copy, String runDirectory) throws IOException {
    Path file = new Path(runDirectory, DIRECTORY + "/" + Snapshot.METADATA);
    try (OutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE)) {
      Checkpoints.storeCheckpointMetadata(copy, out);
    }
    return file.getParent().toString();
  }

  /**
   * Copies by serialization, which reaches every file's handle however a backend nests them.
   *
   * @param operators the operators whose state is copied, each with its id in the copy
   */
  public static CheckpointMetadata of(
      CheckpointMetadata metadata, Map<OperatorID, OperatorID> operators, ClassLoader loader)
      throws IOException {
    List<OperatorState> states = new ArrayList<>(metadata.getOperatorStates());
    states.removeIf(state -> !operators.containsKey(state.getOperatorID()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new Rewriting(bytes, operators)) {
      out.writeObject(states);
    }
    try {
      return new CheckpointMetadata(
          metadata.getCheckpointId(),
          InstantiationUtil.<List<OperatorState>>deserializeObject(bytes.toByteArray(), loader),
          metadata.getMasterStates(),
          metadata.getCheckpointProperties());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private static final class Rewriting extends ObjectOutputStream {
    private final Map<OperatorID, OperatorID> operators;

    Rewriting(OutputStream out, Map<OperatorID, OperatorID> operators) throws IOException {
      super(out);
      this.operators = operators;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      if (object instanceof RelativeFileStateHandle) {
        FileStateHandle file = (FileStateHandle) object;
        return new FileStateHandle(file.getFilePath(), file.getStateSize());
      }
      OperatorID replacement = object instanceof OperatorID ? operators.get(object) : null;
      // A new object, since the stream would take one that it has seen for its replacement.
      return replacement == null ? object : new OperatorID(replacement.getBytes());
    }
  }
}
