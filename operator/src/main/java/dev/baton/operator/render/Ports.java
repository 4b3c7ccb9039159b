package dev.baton.operator.render;

import dev.baton.api.config.FlinkOptions;
import java.util.Map;

/** A cluster's ports. Services and network policies name them, so none may be chosen at random. */
record Ports(int rest, int rpc, int blob, int taskManagerRpc, int data) {
  private static final String REST = "rest.port";
  private static final String RPC = "jobmanager.rpc.port";
  private static final String BLOB = "blob.server.port";
  private static final String TASK_MANAGER_RPC = "taskmanager.rpc.port";
  private static final String DATA = "taskmanager.data.port";

  static Ports of(FlinkOptions options) {
    return new Ports(
        port(options, REST, 8081),
        port(options, RPC, 6123),
        port(options, BLOB, 6124),
        port(options, TASK_MANAGER_RPC, 6122),
        port(options, DATA, 6121));
  }

  Map<String, String> asOptions() {
    return Map.of(
        REST, Integer.toString(rest),
        RPC, Integer.toString(rpc),
        BLOB, Integer.toString(blob),
        TASK_MANAGER_RPC, Integer.toString(taskManagerRpc),
        DATA, Integer.toString(data));
  }

  /** Flink also takes 0 for any port, and ranges, of which the first port is as good as any. */
  private static int port(FlinkOptions options, String key, int standard) {
    return options
        .get(key)
        .map(ports -> ports.split("[-,]", -1)[0].strip())
        .filter(port -> port.matches("[1-9][0-9]{0,4}"))
        .map(Integer::parseInt)
        .filter(port -> port <= 65535)
        .orElse(standard);
  }
}
