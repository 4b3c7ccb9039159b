package dev.baton.e2e.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Image;
import dev.baton.e2e.harness.Kafka;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** SQL from Kafka to Kafka, with a join, and with jars that only the script names. */
@Full
class KafkaSqlIT {
  private static final String CONNECTOR = "5.0.0-2.2";
  private static final String SCRIPT =
      """
      ADD JAR '/opt/sql/flink-sql-connector-kafka-VERSION.jar';
      CREATE FUNCTION join_words AS 'dev.baton.testjob.JoinWords' USING JAR '/opt/sql/test-job.jar';

      CREATE TABLE bookings (account INT, n BIGINT, arrival AS PROCTIME()) WITH (
        'connector' = 'kafka', 'topic' = 'bookings', 'properties.bootstrap.servers' = '${broker}',
        'scan.startup.mode' = 'earliest-offset', 'format' = 'csv', 'csv.field-delimiter' = ' ');
      CREATE TABLE totals (line STRING) WITH (
        'connector' = 'kafka', 'topic' = 'totals', 'properties.bootstrap.servers' = '${broker}',
        'format' = 'raw', 'sink.delivery-guarantee' = 'exactly-once',
        'sink.transactional-id-prefix' = 'sql', 'properties.transaction.timeout.ms' = '3600000');
      CREATE VIEW sums AS
        SELECT n, SUM(n) OVER (PARTITION BY account ORDER BY arrival ROWS UNBOUNDED PRECEDING) AS total
        FROM bookings;

      INSERT INTO totals
        SELECT join_words(bookings.account, bookings.n, sums.total, '${label}')
        FROM bookings JOIN sums ON bookings.n = sums.n;
      """
          .replace("VERSION", CONNECTOR);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void commitsEachRecordOnceThroughAnUpgrade() throws IOException {
    Kafka kafka = new Kafka(sandbox);
    Manifest manifest =
        sandbox
            .manifest("sql", Flink.V2_2)
            .image(
                Image.load(
                    "kafka-sql:2.2",
                    Flink.V2_2.base(),
                    image ->
                        image
                            .testJob("/opt/sql")
                            .flinkJar("flink-sql-connector-kafka:" + CONNECTOR, "/opt/sql")))
            .with("/spec/job", Map.of("upgradeMode", "savepoint", "sql", Map.of("script", SCRIPT)))
            .with("/spec/taskManager/resource/memory", "1280m")
            .append("/spec/job/sql/variables", "{name: broker, value: '" + kafka.address() + "'}");

    for (String label : List.of("v1", "v2")) {
      DeployedJob job =
          sandbox.apply(
              manifest.append("/spec/job/sql/variables", "{name: label, value: " + label + "}"));
      String jobId = job.awaitReady("Running").jobId();
      Await.until(
          label + " has read records",
          () ->
              Cluster.yaml(job.rest("/jobs/" + jobId)).findValues("read-records").stream()
                  .anyMatch(count -> count.asLong() > 0));
    }

    assertThat(kafka.audit()).contains("exactly once", "from 2 versions");
  }
}
