package dev.baton.e2e.features;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Image;
import dev.baton.e2e.harness.Kafka;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Slow;
import dev.baton.e2e.harness.Status;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The autoscaler behind a real Kafka source, whose one subtask is too slow for its topic. */
@Full
@Slow
class KafkaLagIT {
  /** One subtask of the slow version reads fewer than 100. */
  private static final int RECORDS_PER_SECOND = 130;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void theSourceGrowsToItsPartitionsAndCommitsEachRecordOnce() throws IOException {
    String image =
        Image.load(
            "kafka-lag:2.2",
            Flink.V2_2.base(),
            files -> files.module("soak-job", "/opt/flink/usrlib"));
    Kafka kafka = new Kafka(sandbox, RECORDS_PER_SECOND);
    DeployedJob job =
        sandbox.apply(
            sandbox
                .manifest("lag", Flink.V2_2)
                .image(image)
                .with("/spec/job/jarURI", "local:///opt/flink/usrlib/soak-job.jar")
                .with("/spec/job/entryClass", "dev.baton.soak.job.SoakJob")
                .with("/spec/job/args", List.of(kafka.address(), "v1", "slow"))
                .parallelism(1)
                .option("taskmanager.numberOfTaskSlots", "4")
                .option("taskmanager.memory.managed.fraction", "0.1")
                .option("job.autoscaler.enabled", "true"));
    String first = job.awaitReady("Running").jobId();

    Status deciding =
        job.await("decides to grow", status -> source(status).path("advised").asInt() > 1);
    assertThat(source(deciding).path("backlog").asLong()).isPositive();
    assertThat(source(deciding).path("advised").asInt()).isEqualTo(2);

    String second =
        job.await(
                "has grown",
                status -> status.json().path("ready").asBoolean() && !status.jobId().equals(first))
            .jobId();
    assertThat(Cluster.yaml(job.rest("/jobs/" + second)).at("/vertices/0/parallelism").asInt())
        .isEqualTo(2);
    Await.until(
        "it has been measured again", () -> source(job.status()).path("parallelism").asInt() == 2);
    assertThat(kafka.audit()).contains("exactly once");
  }

  private static JsonNode source(Status status) {
    return status.json().at("/autoscaling/vertices/0");
  }
}
