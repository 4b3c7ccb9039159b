package dev.baton.submitter.graph;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Gives each node of a stream graph the operator id that Flink generates for it. */
public final class OperatorNodes {
  private OperatorNodes() {}

  /** By operator id. It is empty for a pipeline that is no stream graph. */
  public static Map<String, StreamNode> of(Pipeline pipeline) {
    Map<String, StreamNode> nodes = new TreeMap<>();
    if (pipeline instanceof StreamGraph) {
      StreamGraph graph = (StreamGraph) pipeline;
      new StreamGraphHasherV2()
          .traverseStreamGraphAndGenerateHashes(graph)
          .forEach(
              (node, hash) ->
                  nodes.put(new OperatorID(hash).toHexString(), graph.getStreamNode(node)));
    }
    return Collections.unmodifiableMap(nodes);
  }
}
