package dev.baton.soak.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Reads the committed output, and fails unless it has every record once with the right total.
 * Arguments: the broker, the number of input records, and the seconds to wait for the next new one.
 * A job that is working off a backlog thus gets all the time that it needs.
 */
public final class Auditor {
  private static final int FAULTS_SHOWN = 20;
  private static final List<TopicPartition> PARTITIONS =
      IntStream.range(0, Books.PARTITIONS)
          .mapToObj(partition -> new TopicPartition(Books.OUTPUT, partition))
          .toList();

  private Auditor() {}

  public static void main(String[] args) {
    int expected = Integer.parseInt(args[1]);
    Duration longestSilence = Duration.ofSeconds(Long.parseLong(args[2]));
    Instant deadline = Instant.now().plus(longestSilence);
    Audit audit = new Audit(expected);
    List<String> faults = new ArrayList<>();
    try (Consumer<String, String> committed = reader(args[0], "read_committed");
        Consumer<String, String> written = reader(args[0], "read_uncommitted")) {
      committed.assign(PARTITIONS);
      while (!(audit.complete() && hasReadAll(committed, written))
          && Instant.now().isBefore(deadline)) {
        int missing = audit.missing();
        committed.poll(Duration.ofMillis(250)).forEach(record -> audit.add(record.value()));
        if (audit.missing() < missing) {
          deadline = Instant.now().plus(longestSilence);
        }
      }
      if (!hasReadAll(committed, written)) {
        faults.add("the reader did not reach the end: a transaction may still be open");
      }
    }
    faults.addAll(audit.faults());
    if (!faults.isEmpty()) {
      System.err.println(faults.size() + " faults in the output for " + expected + " records:");
      faults.stream().limit(FAULTS_SHOWN).forEach(System.err::println);
      System.exit(1);
    }
    System.out.printf(
        "A read_committed reader saw each of %d records exactly once, with the right total, from %d versions.%n",
        expected, audit.versions());
  }

  /** An open transaction hides everything after it, which may be duplicates. */
  private static boolean hasReadAll(Consumer<?, ?> committed, Consumer<?, ?> written) {
    return written.endOffsets(PARTITIONS).entrySet().stream()
        .allMatch(end -> committed.position(end.getKey()) >= end.getValue());
  }

  private static Consumer<String, String> reader(String broker, String isolation) {
    return new KafkaConsumer<>(
        Map.of(
            "bootstrap.servers",
            broker,
            "isolation.level",
            isolation,
            "auto.offset.reset",
            "earliest"),
        new StringDeserializer(),
        new StringDeserializer());
  }
}
