package dev.baton.submitter.check;

import dev.baton.submitter.graph.Backend;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.graph.Shuffles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateBackendHandle;

/**
 * Finds changes that only some kinds of snapshot can be restored across: another state backend, and
 * other edges where there are in-flight records. Flink finds them only on the TaskManagers. A new
 * backend must be able to read the format of the snapshot.
 */
public final class FormatCheck {
  private enum Format {
    CANONICAL("a canonical savepoint"),
    HEAP("the format of the hashmap backend"),
    SST("the format of RocksDB"),
    OTHER("a format of its own");

    private final String text;

    Format(String text) {
      this.text = text;
    }
  }

  private final BuiltGraph graph;
  private final List<OperatorSubtaskState> restored;
  private final NextSnapshot next;

  /**
   * @param restored the states in the newest snapshot that the graph would take
   */
  FormatCheck(BuiltGraph graph, List<OperatorSubtaskState> restored, NextSnapshot next) {
    this.graph = graph;
    this.restored = restored;
    this.next = next;
  }

  Optional<String> backendConflict() {
    Backend backend = graph.backend();
    return restored.stream()
        .flatMap(state -> state.getManagedKeyedState().stream())
        .flatMap(FormatCheck::formats)
        .map(this::atTheStop)
        .filter(format -> !restores(backend, format))
        .findFirst()
        .map(
            format ->
                "The state backend "
                    + backend.kind().option()
                    + " cannot restore "
                    + format.text
                    + ". "
                    + (backend.restoresCanonicalSavepoints()
                        ? "To change the backend, stop the job with a canonical savepoint: set spec.job.upgradeMode to savepoint, and leave kubernetes.operator.savepoint.format.type unset."
                        : "It takes only a checkpoint or a native savepoint of RocksDB, so change to rocksdb first, and then set spec.job.upgradeMode to last-state."));
  }

  private Format atTheStop(Format newest) {
    if (next == NextSnapshot.CANONICAL_SAVEPOINT) {
      return Format.CANONICAL;
    }
    // A canonical savepoint does not tell which backend the running job has.
    return next != NextSnapshot.NONE && newest == Format.CANONICAL ? Format.OTHER : newest;
  }

  private static Stream<Format> formats(KeyedStateHandle handle) {
    if (handle instanceof ChangelogStateBackendHandle) {
      return ((ChangelogStateBackendHandle) handle)
          .getMaterializedStateHandles().stream().flatMap(FormatCheck::formats);
    }
    if (handle instanceof SavepointKeyedStateHandle) {
      return Stream.of(Format.CANONICAL);
    }
    if (handle instanceof IncrementalKeyedStateHandle) {
      return Stream.of(Format.SST);
    }
    return Stream.of(handle instanceof KeyGroupsStateHandle ? Format.HEAP : Format.OTHER);
  }

  private static boolean restores(Backend backend, Format format) {
    if (format == Format.OTHER || backend.kind() == Backend.Kind.OTHER) {
      return true;
    }
    return format == Format.CANONICAL
        ? backend.restoresCanonicalSavepoints()
        : (format == Format.HEAP) == (backend.kind() == Backend.Kind.HASHMAP);
  }

  /** Whether the snapshot to restore has records in flight, or may have by then. */
  public boolean mayHoldRecords() {
    return next == NextSnapshot.CHECKPOINT
        || (next == NextSnapshot.NONE
            && restored.stream()
                .anyMatch(
                    state ->
                        state.getInputChannelState().hasState()
                            || state.getResultSubpartitionState().hasState()));
  }

  /**
   * Describes an edge that may have in-flight records in the old job, and that the new job lacks.
   */
  public Optional<String> shuffleConflict(List<String> unaligned, Map<String, String> oldNames) {
    Set<String> shuffles = Shuffles.of(graph.jobGraph());
    return unaligned.stream()
        .filter(shuffle -> !shuffles.contains(shuffle))
        .findFirst()
        .map(Shuffles::consumer)
        .map(
            consumer ->
                "An unaligned checkpoint holds the records on their way to the operator "
                    + oldNames.getOrDefault(consumer, consumer)
                    + ", and the new job lacks that edge. A savepoint holds none, so for this change set spec.job.upgradeMode to savepoint while the job runs.");
  }
}
