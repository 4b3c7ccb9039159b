package dev.baton.submitter.check;

import dev.baton.submitter.attempt.ChangedQueryState;
import dev.baton.submitter.attempt.Release;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.query.Query;
import dev.baton.submitter.query.QueryChanges;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.storage.AttemptRecord;
import dev.baton.submitter.storage.MetadataCopy;
import dev.baton.submitter.storage.Snapshot;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.util.StringUtils;

/** A snapshot, seen by a job whose query may differ from the one that wrote it. */
public final class QueryState {
  private final CheckpointMetadata metadata;
  private final QueryChanges changes;

  /**
   * Compares the two queries.
   *
   * @param writer the query that wrote the snapshot, which is empty if that is not known
   */
  public QueryState(CheckpointMetadata metadata, Query writer, BuiltGraph reader) {
    this.metadata = metadata;
    changes =
        new QueryChanges(
            writer.without(namedByHash(reader)),
            reader.query(),
            metadata.getOperatorStates().stream()
                // That a source has finished is state too: without it, it would be read again.
                .filter(state -> StateCheck.hasState(state) || state.isFullyFinished())
                .map(state -> state.getOperatorID().toHexString())
                .collect(Collectors.toSet()));
  }

  /**
   * The release that restores only the state of unchanged operators, from a copy of the snapshot's
   * metadata. The copy refers to the snapshot's files, so the job must never claim it.
   */
  public static Release withoutChangedState(Release release, BuiltGraph graph) throws IOException {
    String path = release.restorePath();
    if (path == null
        || graph.query().isEmpty()
        || release.changedQueryState() != ChangedQueryState.DROP) {
      return release;
    }
    CheckpointMetadata metadata =
        Snapshot.read(path, graph.loader()).flatMap(Snapshot::metadata).orElse(null);
    if (metadata == null) {
      return release;
    }
    QueryState state = new QueryState(metadata, AttemptRecord.ofWriter(path).query(), graph);
    if (state.changes.affected().isEmpty()) {
      return release;
    }
    String directory =
        graph.directories().own().stream()
            .findFirst()
            .orElseThrow(
                () ->
                    new Problem(
                        "To drop a part of its state, the job needs a checkpoint directory."))
            .toString();
    return release.fromCopy(MetadataCopy.store(state.unchanged(graph.loader()), directory));
  }

  public QueryChanges changes() {
    return changes;
  }

  /** The state of the unchanged operators alone, each under the id that it has in the new job. */
  public CheckpointMetadata unchanged(ClassLoader loader) throws IOException {
    Map<OperatorID, OperatorID> kept = new HashMap<>();
    for (OperatorState state : metadata.getOperatorStates()) {
      String id = state.getOperatorID().toHexString();
      (changes.covers(id) ? changes.successor(id) : Optional.of(id))
          .ifPresent(next -> kept.put(state.getOperatorID(), operatorId(next)));
    }
    return MetadataCopy.of(metadata, kept, loader);
  }

  /** The operators whose state the job's author has assigned with setUidHash(). */
  private static Set<String> namedByHash(BuiltGraph graph) {
    Set<String> ids = new HashSet<>();
    for (JobVertex vertex : graph.jobGraph().getVertices()) {
      vertex
          .getOperatorIDs()
          .forEach(
              pair -> pair.getUserDefinedOperatorID().ifPresent(id -> ids.add(id.toHexString())));
    }
    return ids;
  }

  private static OperatorID operatorId(String hex) {
    return new OperatorID(StringUtils.hexStringToByte(hex));
  }
}
