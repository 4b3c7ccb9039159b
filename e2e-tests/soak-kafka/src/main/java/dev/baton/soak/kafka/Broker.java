package dev.baton.soak.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** A small, empty Kafka of one node. Arguments: its IP address, its port, and a data directory. */
public final class Broker {
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://%1$s:%2$d,CONTROLLER://127.0.0.1:%3$d
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@127.0.0.1:%3$d
      log.dirs=%4$s
      auto.create.topics.enable=false
      offsets.topic.replication.factor=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      transaction.max.timeout.ms=7200000
      num.network.threads=1
      num.io.threads=2
      log.cleaner.dedupe.buffer.size=2097152
      # A busy machine must not make the controller give up on its only broker.
      broker.session.timeout.ms=120000
      """;

  private Broker() {}

  public static void main(String[] args) throws IOException {
    int port = Integer.parseInt(args[1]);
    Path directory = Files.createDirectories(Path.of(args[2]));
    Path settings = directory.resolve("server.properties");
    Files.writeString(
        settings, SETTINGS.formatted(args[0], port, port + 1, directory.resolve("log")));
    // Version 2 changes a producer's epoch at each commit, and Flink repeats commits when it
    // restores.
    String[] format = {
      "format",
      "--config=" + settings,
      "--cluster-id=" + Uuid.randomUuid(),
      "--feature=transaction.version=1"
    };
    if (StorageTool.execute(format, System.out) != 0) {
      throw new IOException("could not format " + directory);
    }
    Kafka.main(new String[] {settings.toString()});
  }
}
