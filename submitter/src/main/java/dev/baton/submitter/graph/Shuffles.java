package dev.baton.submitter.graph;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.jobgraph.DistributionPattern;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;

/**
 * The edges whose in-flight records an unaligned checkpoint holds. Flink stores them with the
 * operators at the two ends, by the edge's position there. So an edge is identified by those
 * operators, those positions and its ship strategy.
 */
public final class Shuffles {
  private Shuffles() {}

  public static Set<String> of(JobGraph graph) {
    Set<String> shuffles = new TreeSet<>();
    for (JobVertex consumer : graph.getVertices()) {
      List<JobEdge> inputs = consumer.getInputs();
      for (int input = 0; input < inputs.size(); input++) {
        JobEdge edge = inputs.get(input);
        if (edge.getDistributionPattern() == DistributionPattern.ALL_TO_ALL
            && !edge.isBroadcast()) {
          JobVertex producer = edge.getSource().getProducer();
          // A vertex lists its operators from the last to the first.
          List<OperatorIDPair> consumers = consumer.getOperatorIDs();
          shuffles.add(
              String.join(
                  " ",
                  id(producer.getOperatorIDs().get(0)),
                  String.valueOf(producer.getProducedDataSets().indexOf(edge.getSource())),
                  id(consumers.get(consumers.size() - 1)),
                  String.valueOf(input),
                  edge.getShipStrategyName()));
        }
      }
    }
    return shuffles;
  }

  /** The id of the operator that reads the edge. */
  public static String consumer(String shuffle) {
    return shuffle.split(" ", -1)[2];
  }

  private static String id(OperatorIDPair operator) {
    return operator
        .getUserDefinedOperatorID()
        .orElse(operator.getGeneratedOperatorID())
        .toHexString();
  }
}
