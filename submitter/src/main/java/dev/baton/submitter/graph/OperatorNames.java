package dev.baton.submitter.graph;

import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Maps operator ids, which are hashes, to the names and uids that the job's author gave. */
final class OperatorNames {
  private OperatorNames() {}

  static Map<String, String> of(Pipeline pipeline) {
    Map<String, String> names = new TreeMap<>();
    if (pipeline instanceof StreamGraph) {
      StreamGraph graph = (StreamGraph) pipeline;
      new StreamGraphHasherV2()
          .traverseStreamGraphAndGenerateHashes(graph)
          .forEach(
              (node, hash) ->
                  names.put(new OperatorID(hash).toHexString(), name(graph.getStreamNode(node))));
    }
    return names;
  }

  private static String name(StreamNode node) {
    String uid = node.getTransformationUID();
    return "'"
        + node.getOperatorName()
        + "' ("
        + (uid == null ? "no uid" : "uid '" + uid + "'")
        + ")";
  }
}
