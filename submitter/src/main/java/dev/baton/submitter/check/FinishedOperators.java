package dev.baton.submitter.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.jobgraph.DistributionPattern;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;

/**
 * An operator that had finished in a snapshot stays finished, which limits how the graph around it
 * may change.
 */
final class FinishedOperators {
  private enum Progress {
    RUNNING,
    PARTLY_FINISHED,
    FINISHED
  }

  private final Function<OperatorIDPair, Optional<OperatorState>> states;

  FinishedOperators(Function<OperatorIDPair, Optional<OperatorState>> states) {
    this.states = states;
  }

  List<String> conflicts(JobGraph graph) {
    List<String> conflicts = new ArrayList<>();
    for (JobVertex vertex : graph.getVertices()) {
      Set<Progress> progress = progress(vertex);
      if (progress.size() > 1) {
        conflicts.add(
            "The chain '"
                + vertex.getName()
                + "' joins operators that had finished in the snapshot with ones that had not. Start a new chain between them.");
        continue;
      }
      for (JobEdge input : vertex.getInputs()) {
        JobVertex producer = input.getSource().getProducer();
        if (!mayFeed(progress(producer), input.getDistributionPattern(), progress)) {
          conflicts.add(
              "'"
                  + vertex.getName()
                  + "' had finished in the snapshot, wholly or in part, so it cannot read from '"
                  + producer.getName()
                  + "', which had not. Give it new uids.");
        }
      }
    }
    return conflicts;
  }

  private static boolean mayFeed(
      Set<Progress> producer, DistributionPattern pattern, Set<Progress> consumer) {
    if (consumer.contains(Progress.RUNNING)
        || producer.equals(Collections.singleton(Progress.FINISHED))) {
      return true;
    }
    return consumer.contains(Progress.PARTLY_FINISHED)
        && pattern == DistributionPattern.POINTWISE
        && !producer.contains(Progress.RUNNING);
  }

  private Set<Progress> progress(JobVertex vertex) {
    return vertex.getOperatorIDs().stream()
        .map(
            operator ->
                states.apply(operator).map(FinishedOperators::progressOf).orElse(Progress.RUNNING))
        .collect(Collectors.toSet());
  }

  private static Progress progressOf(OperatorState state) {
    if (state.isFullyFinished()) {
      return Progress.FINISHED;
    }
    return state.getStates().stream().anyMatch(OperatorSubtaskState::isFinished)
        ? Progress.PARTLY_FINISHED
        : Progress.RUNNING;
  }
}
