package dev.baton.submitter.search;

import dev.baton.submitter.attempt.ChangedQueryState;
import dev.baton.submitter.check.NextSnapshot;
import dev.baton.submitter.check.QueryState;
import dev.baton.submitter.check.SerializerCheck;
import dev.baton.submitter.check.StateCheck;
import dev.baton.submitter.check.StatesLeftBehind;
import dev.baton.submitter.check.StoredOperator;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.query.Query;
import dev.baton.submitter.query.QueryChanges;
import dev.baton.submitter.storage.AttemptRecord;
import dev.baton.submitter.storage.RunDirectories;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says how well the built job fits the snapshot that a search has found. */
final class SnapshotFit {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotFit.class);

  /** State that no operator takes. */
  final List<String> unmatched = new ArrayList<>();

  /** What makes the restore fail. */
  final List<String> conflicts = new ArrayList<>();

  /** State that a changed query would misread or, if the request says so, starts without. */
  final List<String> queryChanges = new ArrayList<>();

  /** What keeps no job from starting, and what its author should know. */
  final List<String> warnings = new ArrayList<>();

  private final BuiltGraph graph;
  private final SearchRequest request;
  private final AttemptRecord writer;
  private final StateCheck check;

  /** The operators that a message about the query has dealt with. */
  private final Set<String> reported = new HashSet<>();

  private final boolean queryDiffers;

  SnapshotFit(
      BuiltGraph graph,
      SearchRequest request,
      String path,
      boolean own,
      CheckpointMetadata stored,
      boolean scriptMayChange)
      throws IOException {
    this.graph = graph;
    this.request = request;
    boolean drops = request.changedQueryState == ChangedQueryState.DROP;
    boolean compares =
        !graph.query().isEmpty()
            && (drops
                || ((request.thorough || scriptMayChange)
                    && request.changedQueryState == ChangedQueryState.REFUSE));
    writer = compares || request.thorough ? AttemptRecord.ofWriter(path) : AttemptRecord.EMPTY;
    QueryState query = new QueryState(stored, compares ? writer.query() : Query.NONE, graph);
    QueryChanges changes = query.changes();
    queryDiffers = !changes.affected().isEmpty();
    check =
        new StateCheck(
            graph, drops && queryDiffers ? query.unchanged(graph.loader()) : stored, request.next);
    for (String operator : changes.affected()) {
      if (!drops) {
        reported.add(operator);
        (check.takes(operator) ? queryChanges : unmatched).add(changes.describe(operator));
      } else if (changes.isAmbiguous(operator)) {
        conflicts.add(changes.describe(operator));
      } else if (!changes.successor(operator).isPresent()) {
        queryChanges.add(changes.describe(operator));
      }
    }
    checkGraph(own);
  }

  private void checkGraph(boolean own) throws IOException {
    RunDirectories run = request.run;
    // The snapshot that a run was restored from has the edges of the run before it.
    boolean ofRun = own || request.next == NextSnapshot.CHECKPOINT;
    boolean edgesMatter = ofRun && check.formats().mayHoldRecords();
    // Reading the record may add to the downtime, so it is read only if it is needed.
    AttemptRecord record =
        run == null || !(edgesMatter || check.hasUnmatched())
            ? AttemptRecord.EMPTY
            : own && writer.exists() ? writer : AttemptRecord.of(run);
    List<String> unaligned = edgesMatter ? record.unalignedShuffles() : Collections.emptyList();
    Map<String, String> oldNames = record.operatorNames();
    unmatched.addAll(check.unmatched(oldNames, reported));
    conflicts.addAll(check.conflicts());
    check.formats().shuffleConflict(unaligned, oldNames).ifPresent(conflicts::add);
    if (queryDiffers
        && request.changedQueryState == ChangedQueryState.DROP
        && !unaligned.isEmpty()) {
      conflicts.add(
          "An unaligned checkpoint holds records in the form of the old query. A savepoint holds none, so for this change set spec.job.upgradeMode to savepoint while the job runs.");
    }
  }

  /**
   * Adds what only the serializers show, if the request asks for that.
   *
   * @param mayRetry whether the search can begin again. A live job deletes a checkpoint's files
   *     once it has a newer one, and may do so faster than they can be read.
   * @return the headers that were read, by operator id
   */
  Map<String, StoredOperator> checkSerializers(boolean mayRetry) throws IOException {
    if (!request.thorough) {
      return Collections.emptyMap();
    }
    try {
      Map<String, StoredOperator> stored = check.readHeaders(reported);
      conflicts.addAll(SerializerCheck.conflicts(graph, stored));
      warnings.addAll(StatesLeftBehind.warnings(graph, stored, writer.namesInCode()));
      return stored;
    } catch (IOException e) {
      // Operators that opened without the headers would seem to fit them.
      if (mayRetry || request.openWithin != null) {
        throw e;
      }
      LOG.warn("The serializers in the snapshot are not checked.", e);
      return Collections.emptyMap();
    }
  }

  /** Whether the job is refused even if it may drop unmatched state. */
  boolean refusesJob() {
    return !conflicts.isEmpty()
        || (!queryChanges.isEmpty() && request.changedQueryState != ChangedQueryState.DROP);
  }

  /** Whether the state was written by another query, which the remedy depends on. */
  boolean queryDiffers() {
    return queryDiffers;
  }
}
