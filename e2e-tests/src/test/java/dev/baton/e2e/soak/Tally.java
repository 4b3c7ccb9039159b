package dev.baton.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What has happened so far, which is not always what was planned. */
final class Tally {
  private final Instant start = Instant.now();
  private final Map<String, Integer> upgradesByMode = new TreeMap<>();
  private final Map<Mistake, Integer> badVersions = new TreeMap<>();
  private final Map<NodeFault, Integer> nodeFaults = new TreeMap<>();
  private final Map<Victim, Integer> killsByVictim = new TreeMap<>();
  private final Map<Step, Integer> killsByStep = new TreeMap<>();
  private final Map<Kill.Means, Integer> killsByMeans = new TreeMap<>();
  private final Map<Integer, String> purposesOfProvenAttempts = new HashMap<>();

  void note(Status status) {
    JsonNode run = status.json().path("current");
    if (run.path("progress").has("provenAt")) {
      purposesOfProvenAttempts.put(
          run.at("/attempt/number").asInt(), run.at("/attempt/purpose").asText());
    }
  }

  void upgraded(String mode) {
    upgradesByMode.merge(mode, 1, Integer::sum);
  }

  void stopped(Mistake mistake) {
    badVersions.merge(mistake, 1, Integer::sum);
  }

  void struck(NodeFault fault, Pod pod) {
    nodeFaults.merge(fault, 1, Integer::sum);
    say("  %s: %s on %s".formatted(fault, pod, pod.node()));
  }

  void killed(Kill kill, Step step) {
    killsByVictim.merge(kill.victim(), 1, Integer::sum);
    killsByStep.merge(step, 1, Integer::sum);
    killsByMeans.merge(kill.means(), 1, Integer::sum);
  }

  int upgrades() {
    return upgradesByMode.values().stream().mapToInt(Integer::intValue).sum();
  }

  long recoveries() {
    return proven("Recovery");
  }

  long rollbacks() {
    return proven("Rollback");
  }

  private long proven(String purpose) {
    return purposesOfProvenAttempts.values().stream().filter(purpose::equals).count();
  }

  Duration elapsed() {
    return Duration.between(start, Instant.now());
  }

  void say(String text) {
    System.out.printf("[%4d s] %s%n", elapsed().toSeconds(), text);
  }

  String details() {
    return "upgrades by mode %s; bad versions %s; faults of nodes %s; kills by step %s, by means %s"
        .formatted(upgradesByMode, badVersions, nodeFaults, killsByStep, killsByMeans);
  }

  @Override
  public String toString() {
    return "upgrades %d, recoveries %d, rollbacks %d, kills %s"
        .formatted(upgrades(), recoveries(), rollbacks(), killsByVictim);
  }
}
