package dev.baton.submitter.open;

import dev.baton.submitter.check.StateHeader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;

/**
 * State that has the stored headers and no entry. A backend that restores it knows each state's old
 * serializer, and compares it with the one that an operator declares. It lies in memory, and refers
 * to no file of the job's.
 */
final class EmptyState {
  private EmptyState() {}

  static OperatorSubtaskState of(List<StateHeader> headers) {
    List<KeyedStateHandle> keyed = new ArrayList<>();
    List<OperatorStateHandle> others = new ArrayList<>();
    Set<ByteBuffer> seen = new HashSet<>();
    for (StateHeader header : headers) {
      byte[] bytes = header.withoutData();
      if (bytes.length == 0 || !seen.add(ByteBuffer.wrap(bytes))) {
        continue;
      }
      // The zero after the header is the number of entries in each broadcast state.
      StreamStateHandle file =
          new ByteStreamStateHandle(
              UUID.randomUUID().toString(), Arrays.copyOf(bytes, bytes.length + Integer.BYTES));
      if (header.isKeyed()) {
        keyed.add(
            new KeyGroupsStateHandle(
                new KeyGroupRangeOffsets(KeyGroupRange.EMPTY_KEY_GROUP_RANGE), file));
      } else {
        others.add(new OperatorStreamStateHandle(offsets(header, bytes.length), file));
      }
    }
    return OperatorSubtaskState.builder()
        .setManagedKeyedState(new StateObjectCollection<>(keyed))
        .setManagedOperatorState(new StateObjectCollection<>(others))
        .build();
  }

  /** Only the JobManager reads the mode here. The backend takes it from the header. */
  private static Map<String, OperatorStateHandle.StateMetaInfo> offsets(
      StateHeader header, long end) {
    Map<String, OperatorStateHandle.StateMetaInfo> offsets = new HashMap<>();
    for (String state : header.states()) {
      offsets.put(
          state,
          new OperatorStateHandle.StateMetaInfo(
              header.isBroadcast(state) ? new long[] {end} : new long[0],
              OperatorStateHandle.Mode.SPLIT_DISTRIBUTE));
    }
    return offsets;
  }
}
