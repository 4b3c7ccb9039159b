package dev.baton.submitter.graph;

import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Maps operator ids, which are hashes, to the names and uids that the job's author gave. */
final class OperatorNames {
  private OperatorNames() {}

  static Map<String, String> of(Map<String, StreamNode> nodes) {
    Map<String, String> names = new TreeMap<>();
    nodes.forEach((id, node) -> names.put(id, name(node)));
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
