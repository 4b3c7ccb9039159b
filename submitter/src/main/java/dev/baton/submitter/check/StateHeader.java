package dev.baton.submitter.check;

import dev.baton.submitter.program.FlinkVersion;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshotSerializationUtil;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateBackendHandle;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshotReadersWriters;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/**
 * What a state backend writes before a subtask's data: the name of each state, and a snapshot of
 * its serializer. Flink's own reader reads each of them here, as in a restore. Only the frame
 * around them is read by hand, so that a failure can name its state.
 */
public final class StateHeader {
  /** The version of both backends' frames in every Flink that Baton supports. */
  private static final int VERSION = 6;

  private static final int LONGEST_NAME = Short.BYTES + 65_535;

  private final StreamStateHandle file;
  private final boolean keyed;
  private final List<String> states = new ArrayList<>();
  private final List<String> broadcastStates = new ArrayList<>();
  private @Nullable TypeSerializerSnapshot<?> key;
  private @Nullable String unreadable;
  private byte[] bytes = new byte[0];
  private String reading = "its key";

  private StateHeader(StreamStateHandle file, boolean keyed) {
    this.file = file;
    this.keyed = keyed;
  }

  /** The headers of a subtask, which have yet to be read. */
  static Stream<StateHeader> of(OperatorSubtaskState subtask) {
    return Stream.concat(
            subtask.getManagedKeyedState().stream()
                .flatMap(StateHeader::files)
                .map(file -> new StateHeader(file, true)),
            subtask.getManagedOperatorState().stream().map(file -> new StateHeader(file, false)))
        .filter(header -> header.file.getStateSize() > 0);
  }

  private static Stream<StreamStateHandle> files(KeyedStateHandle handle) {
    if (handle instanceof ChangelogStateBackendHandle) {
      return ((ChangelogStateBackendHandle) handle)
          .getMaterializedStateHandles().stream().flatMap(StateHeader::files);
    }
    if (handle instanceof IncrementalRemoteKeyedStateHandle) {
      return Stream.of(metaFile(handle));
    }
    return handle instanceof KeyGroupsStateHandle
        ? Stream.of((KeyGroupsStateHandle) handle)
        : Stream.empty();
  }

  private static StreamStateHandle metaFile(KeyedStateHandle handle) {
    String getter = FlinkVersion.isAfter("1.18") ? "getMetaDataStateHandle" : "getMetaStateHandle";
    try {
      return (StreamStateHandle)
          IncrementalRemoteKeyedStateHandle.class.getMethod(getter).invoke(handle);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** Reads it with the new job's classes. Only a failure of the storage is thrown. */
  StateHeader read(ClassLoader loader) throws IOException {
    try (TemporaryClassLoaderContext unused = TemporaryClassLoaderContext.of(loader);
        InputStream source = new BufferedInputStream(file.openInputStream())) {
      RecordingStream recording = new RecordingStream(source);
      DataInputViewStreamWrapper in = new DataInputViewStreamWrapper(recording);
      if (in.readInt() == VERSION) {
        boolean unusedCompressed = in.readBoolean();
        if (keyed) {
          key = TypeSerializerSnapshotSerializationUtil.readSerializerSnapshot(in, loader);
        }
        readStates(source, in, loader);
        if (!keyed) {
          int lists = states.size();
          readStates(source, in, loader);
          broadcastStates.addAll(states.subList(lists, states.size()));
        }
        bytes = recording.recorded();
        // The flag for compressed data follows the version.
        bytes[Integer.BYTES] = 0;
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      Throwable cause = ExceptionUtils.findThrowable(e, StateHeader::isAboutAClass).orElse(null);
      if (cause == null) {
        throw new IOException("The header of " + reading + " cannot be read", e);
      }
      unreadable =
          cause instanceof ClassNotFoundException || cause instanceof NoClassDefFoundError
              ? reading
                  + " as the class "
                  + String.valueOf(cause.getMessage()).replace('/', '.')
                  + ", which the new job lacks"
              : reading + " with a class that the new job has changed: " + cause.getMessage();
    }
    return this;
  }

  private void readStates(InputStream source, DataInputViewStreamWrapper in, ClassLoader loader)
      throws IOException {
    for (int left = in.readShort(); left > 0; left--) {
      source.mark(LONGEST_NAME);
      String name = new DataInputStream(source).readUTF();
      states.add(name);
      reading = "its state '" + name + "'";
      source.reset();
      StateMetaInfoSnapshotReadersWriters.getReader(
              StateMetaInfoSnapshotReadersWriters.CURRENT_STATE_META_INFO_SNAPSHOT_VERSION)
          .readStateMetaInfoSnapshot(in, loader);
    }
  }

  private static boolean isAboutAClass(Throwable failure) {
    return failure instanceof ClassNotFoundException
        || failure instanceof NoClassDefFoundError
        || failure instanceof InvalidClassException;
  }

  /**
   * The header as a file of its own, with no data after it. It is empty if it could not be read.
   */
  public byte[] withoutData() {
    return bytes.clone();
  }

  public List<String> states() {
    return Collections.unmodifiableList(states);
  }

  public boolean isBroadcast(String state) {
    return broadcastStates.contains(state);
  }

  public boolean isKeyed() {
    return keyed;
  }

  Optional<TypeSerializerSnapshot<?>> key() {
    return Optional.ofNullable(key);
  }

  /**
   * Which state the new classes cannot read and why, worded to follow "The operator has stored".
   */
  Optional<String> unreadable() {
    return Optional.ofNullable(unreadable);
  }
}
