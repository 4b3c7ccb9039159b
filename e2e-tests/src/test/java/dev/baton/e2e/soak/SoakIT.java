package dev.baton.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Kafka;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.e2e.harness.ThreeNodes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Upgrades a job from Kafka to Kafka again and again, under random kills and faults of nodes, and
 * audits its output.
 */
@EnabledIfSystemProperty(named = "soak.upgrades", matches = "\\d+", disabledReason = "run dev/soak")
@Scenario
class SoakIT {
  @RegisterExtension
  @Order(1)
  final ThreeNodes nodes = new ThreeNodes();

  @RegisterExtension
  @Order(2)
  final Sandbox sandbox = new Sandbox();

  private final Tally tally = new Tally();

  @Test
  void everyRecordArrivesExactlyOnce() throws IOException {
    int upgrades = Integer.getInteger("soak.upgrades");
    long seed = Long.getLong("soak.seed");
    Duration limit = Duration.ofMinutes(10L + 3L * upgrades);
    String namespace = sandbox.namespace();
    tally.say("%d upgrades, seed %d, in namespace %s".formatted(upgrades, seed, namespace));
    Thread cleanUp = new Thread(() -> Cluster.client().namespaces().withName(namespace).delete());
    Runtime.getRuntime().addShutdownHook(cleanUp); // for Ctrl-C
    sandbox.repairAfterwards(() -> Runtime.getRuntime().removeShutdownHook(cleanUp));

    Kafka kafka = new Kafka(sandbox);
    Manifest manifest = manifest();
    DeployedJob job =
        sandbox.apply(manifest.with("/spec/job/args", List.of(kafka.address(), "v0", "none")));
    Status status = job.awaitReady("Running");

    Plan plan = new Plan(seed, upgrades);
    // The first deck of rounds, which has a recovery and a rollback, is always played out.
    int leastRounds = Math.min(upgrades, 10) + 3;
    for (int played = 0; played < leastRounds || tally.upgrades() < upgrades; played++) {
      assertThat(tally.elapsed()).as("the time for %s", tally).isLessThan(limit);
      kafka.assertFeeding();
      Round round = plan.next();
      tally.say("%s, %s".formatted(round.label(), round.upgradeMode()));
      Optional<Pod> target = round.nodeFault().map(fault -> job.servingPod(fault.component));
      sandbox.apply(version(manifest, kafka, round));
      round
          .nodeFault()
          .ifPresent(
              fault -> {
                tally.struck(fault, target.orElseThrow());
                fault.strike(target.orElseThrow());
              });
      status = play(job, round, status);
      tally.say("  " + tally);
    }

    tally.say(kafka.audit());
    tally.say("%s; %s; seed %d".formatted(tally, tally.details(), seed));
    assertThat(tally.recoveries()).as("recoveries").isPositive();
    assertThat(tally.rollbacks()).as("rollbacks").isPositive();
    job.awaitOneCluster(1);
  }

  private Status play(DeployedJob job, Round round, Status before) {
    Play play = new Play(job, round, tally);
    boolean struck =
        round
            .kill()
            .map(kill -> play.strike(kill, before.cluster()))
            .orElse(round.nodeFault().isPresent());
    Status after = struck ? play.awaitRestAfterKill() : play.awaitRest();

    if (!after.reason().equals("Running")) {
      // A kill can make a sound version fail before its first checkpoint.
      assertThat(round.mistake().isPresent() || struck)
          .as("there is a cause for %s", after)
          .isTrue();
      assertThat(revision(after)).as("the revision after a rollback").isEqualTo(revision(before));
      round.mistake().ifPresent(tally::stopped);
    } else {

      assertThat(revision(after))
          .as("the revision after an upgrade")
          .isNotEqualTo(revision(before));
      tally.upgraded(round.upgradeMode());
    }
    return after;
  }

  private Manifest manifest() {
    return sandbox
        .manifest("soak", Flink.V2_2)
        .image("soak-job:2.2")
        .with("/spec/job/jarURI", "local:///opt/flink/usrlib/soak-job.jar")
        .with("/spec/job/entryClass", "dev.baton.soak.job.SoakJob")
        .parallelism(2)
        .shortHeartbeats()
        // The broker and the operator are on the first node.
        .withYaml(
            "/spec/podTemplate/spec/affinity",
            "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: NotIn, values: [lab]}]}]}}")
        .option("execution.checkpointing.timeout", "45s")
        .option("execution.checkpointing.tolerable-failed-checkpoints", "1000")
        // Kafka's clients need heap, and the state is on the heap too.
        .option("taskmanager.memory.managed.fraction", "0.1");
  }

  private static Manifest version(Manifest manifest, Kafka kafka, Round round) {
    return manifest
        .with(
            "/spec/job/args",
            List.of(
                kafka.address(),
                round.label(),
                round.mistake().map(Mistake::argument).orElse("none")))
        .upgradeMode(round.upgradeMode());
  }

  private static String revision(Status status) {
    return status.json().at("/current/attempt/version/revision").asText();
  }
}
