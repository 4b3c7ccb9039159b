package dev.baton.soak.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Reads "account number" from the topic {@code bookings}, and writes "account number total label"
 * to {@code totals}, exactly once. Its arguments are the broker's address, the version's label and
 * its mistake: {@code none}, {@code key_type}, {@code state_type}, {@code open}, {@code records},
 * {@code no_checkpoint}, {@code late} or {@code slow}.
 */
public final class SoakJob {
  /** Far longer than a recovery: Kafka drops a transaction that is not committed by then. */
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofHours(1);

  private SoakJob() {}

  public static void main(String[] args) throws Exception {
    String broker = args[0];
    String label = args[1];
    String mistake = args[2];
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<String> bookings =
        env.fromSource(bookings(broker), WatermarkStrategy.noWatermarks(), "bookings")
            .uid("bookings");
    if (mistake.equals("slow")) {
      bookings = bookings.map(SoakJob::afterTenMillis).uid("wait");
    }
    KeyedStream<String, ?> accounts =
        mistake.equals("key_type")
            ? bookings.keyBy(booking -> account(booking).hashCode(), Types.INT)
            : bookings.keyBy(SoakJob::account, Types.STRING);
    DataStream<String> totals =
        accounts.map(new RunningTotal(label, mistake.equals("state_type"))).uid("totals");
    if (mistake.equals("no_checkpoint")) {
      totals = totals.transform("doom", Types.STRING, new Doom()).uid("doom");
    } else if (List.of("open", "records", "late").contains(mistake)) {
      totals = totals.map(new Failure(mistake)).uid("failure");
    }
    totals.sinkTo(sink(broker)).uid("sink");
    env.execute();
  }

  private static String afterTenMillis(String booking) throws InterruptedException {
    Thread.sleep(10);
    return booking;
  }

  private static String account(String booking) {
    return booking.substring(0, booking.indexOf(' '));
  }

  /** Without its state it reads from the beginning, so that a loss of state shows as duplicates. */
  private static KafkaSource<String> bookings(String broker) {
    return KafkaSource.<String>builder()
        .setBootstrapServers(broker)
        .setTopics("bookings")
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setValueOnlyDeserializer(new SimpleStringSchema())
        .build();
  }

  private static KafkaSink<String> sink(String broker) {
    KafkaRecordSerializationSchema<String> serializer =
        (line, context, timestamp) -> new ProducerRecord<>("totals", line.getBytes(UTF_8));
    return KafkaSink.<String>builder()
        .setBootstrapServers(broker)
        .setRecordSerializer(serializer)
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        // The same in every version, so that each run aborts what the one before it left open.
        .setTransactionalIdPrefix("soak")
        .setProperty("transaction.timeout.ms", Long.toString(TRANSACTION_TIMEOUT.toMillis()))
        .build();
  }
}
