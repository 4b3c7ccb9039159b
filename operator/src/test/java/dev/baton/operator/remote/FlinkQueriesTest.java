package dev.baton.operator.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.Trigger;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Malformed answers, and the round trip of a rescale. What real Flink answers is tested against
 * real Flink.
 */
class FlinkQueriesTest {
  private static final String ID = "0123456789abcdef0123456789abcdef";

  private static final String TASK_MANAGER =
      """
      {"id": "a", "path": "%s", "totalResource": {"extendedResources": {}},
       "freeResource": {"extendedResources": {}}, "hardware": {}, "memoryConfiguration": {}}
      """;

  /** Notes when Java deserializes it. */
  private static final class Tripwire implements Serializable {
    private static final long serialVersionUID = 1;
    static final AtomicBoolean TRIPPED = new AtomicBoolean();

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      TRIPPED.set(true);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"failure-cause", "failureCause"})
  void aSerializedThrowableIsNeverDeserialized(String field) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Tripwire());
    }
    String answer =
        """
        {"status": {"id": "COMPLETED"},
         "operation": {"%s": {"stack-trace": "disk full", "serialized-throwable": "%s"}}}
        """
            .formatted(field, Base64.getEncoder().encodeToString(bytes.toByteArray()));

    try (Peer peer = Peer.answering(200, answer)) {
      Trigger trigger = queries(peer).trigger(peer.endpoint(), ID, ID, field.contains("-")).join();

      assertThat(trigger).isEqualTo(new Trigger(ID, Trigger.State.FAILED, "disk full"));
      assertThat(Tripwire.TRIPPED).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "{}",
        "hunter22",
        "{\"jobs\": \"hunter22\"}",
        "{\"jobs\": [{\"jid\": \"hunter22\"}]}"
      })
  void aMalformedOverviewIsAFailureThatQuotesNothing(String answer) throws IOException {
    try (Peer peer = Peer.answering(200, answer)) {
      assertThat(Peer.failureOf(queries(peer).job(peer.endpoint(), ID))).doesNotContain("hunter22");
    }
  }

  @Test
  void aSavepointWithoutALocationHasNotSucceeded() throws IOException {
    try (Peer peer =
        Peer.answering(200, "{\"status\": {\"id\": \"COMPLETED\"}, \"operation\": {}}")) {
      assertThat(queries(peer).trigger(peer.endpoint(), ID, ID, true).join().state())
          .isEqualTo(Trigger.State.FAILED);
    }
  }

  @Test
  void aMalformedAddressIsPassedOverAmongSoundOnes() throws IOException {
    String answer =
        Stream.of(
                "@".repeat(1_000_000),
                "pekko.tcp://flink@192.0.2.7:6122/user/rpc/taskmanager_0",
                "pekko.tcp://flink@[2001:db8::7]:6122/user/rpc/taskmanager_0")
            .map(TASK_MANAGER::formatted)
            .collect(Collectors.joining(",", "{\"taskmanagers\": [", "]}"));

    try (Peer peer = Peer.answering(200, answer)) {
      assertThat(queries(peer).taskManagers(peer.endpoint()).join())
          .containsKeys("192.0.2.7", "2001:db8::7");
    }
  }

  @Test
  void anEmptyJobIdIsNeverAskedAbout() throws IOException {
    try (Peer peer = Peer.answering(200, "{}")) {
      assertThat(catchThrowable(() -> queries(peer).snapshots(peer.endpoint(), "").join()))
          .hasMessageStartingWith("Not a Flink id");
    }
  }

  @Test
  void aRescaleChangesOnlyTheNamedVertices() throws IOException {
    String other = "f".repeat(32);
    String bounds = "\"%s\": {\"parallelism\": {\"lowerBound\": 2, \"upperBound\": 2}}";
    AtomicReference<String> requirements =
        new AtomicReference<>("{" + bounds.formatted(ID) + "," + bounds.formatted(other) + "}");
    String vertex = "{\"id\": \"%s\", \"parallelism\": 2, \"maxParallelism\": 8}";
    String details =
        "{\"vertices\": [" + vertex.formatted(ID) + "," + vertex.formatted(other) + "]}";

    try (Peer peer =
        new Peer(
            exchange -> {
              if (exchange.getRequestMethod().equals("PUT")) {
                requirements.set(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
              }
              boolean ofJob = exchange.getRequestURI().getPath().endsWith(ID);
              exchange.sendResponseHeaders(200, 0);
              exchange
                  .getResponseBody()
                  .write((ofJob ? details : requirements.get()).getBytes(UTF_8));
              exchange.close();
            })) {
      new HttpFlinkCommands(peer.http())
          .send(peer.endpoint(), new Action.Rescale(1, ID, Map.of(ID, 4)))
          .join();

      assertThat(queries(peer).parallelism(peer.endpoint(), ID).join())
          .isEqualTo(
              Map.of(
                  ID,
                  new FlinkView.VertexParallelism(2, 4, 8),
                  other,
                  new FlinkView.VertexParallelism(2, 2, 8)));
    }
  }

  @Test
  void restartsAreUnknownUntilFlinkHasTheMetric() throws IOException {
    try (Peer early = Peer.answering(200, "[]");
        Peer later = Peer.answering(200, "[{\"id\": \"numRestarts\", \"value\": \"3\"}]")) {
      assertThat(queries(early).restarts(early.endpoint(), ID).join()).isEmpty();
      assertThat(queries(later).restarts(later.endpoint(), ID).join()).contains(3L);
    }
  }

  private static FlinkQueries queries(Peer peer) {
    return new HttpFlinkQueries(peer.http(), InstantSource.system());
  }
}
