package dev.baton.operator.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.operator.observation.FlinkView.Trigger;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.InstantSource;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only malformed answers. What real Flink answers is tested against real Flink. */
class FlinkQueriesTest {
  private static final String ID = "0123456789abcdef0123456789abcdef";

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
        """
        {"taskmanagers": [{"path": "%s"},
          {"path": "pekko.tcp://flink@192.0.2.7:6122/user/rpc/taskmanager_0"},
          {"path": "pekko.tcp://flink@[2001:db8::7]:6122/user/rpc/taskmanager_0"}]}
        """
            .formatted("@".repeat(1_000_000));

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

  private static FlinkQueries queries(Peer peer) {
    return new HttpFlinkQueries(peer.http(), InstantSource.system());
  }
}
