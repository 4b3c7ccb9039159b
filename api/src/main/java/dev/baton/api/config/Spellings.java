package dev.baton.api.config;

import java.util.List;
import java.util.Map;

/**
 * Flink options that were renamed. Every newest name here is read by all supported versions of
 * Flink.
 */
public final class Spellings {
  private static final Map<String, String> NEWEST =
      Map.ofEntries(
          Map.entry("state.checkpoints.dir", "execution.checkpointing.dir"),
          Map.entry("state.backend.fs.checkpointdir", "execution.checkpointing.dir"),
          Map.entry("state.savepoints.dir", "execution.checkpointing.savepoint-dir"),
          Map.entry("savepoints.state.backend.fs.dir", "execution.checkpointing.savepoint-dir"),
          Map.entry("state.checkpoints.num-retained", "execution.checkpointing.num-retained"),
          Map.entry("state.checkpoints.create-subdir", "execution.checkpointing.create-subdir"),
          Map.entry("state.backend.incremental", "execution.checkpointing.incremental"),
          Map.entry("state.checkpoint-storage", "execution.checkpointing.storage"),
          Map.entry("execution.savepoint.path", "execution.state-recovery.path"),
          Map.entry("execution.savepoint-restore-mode", "execution.state-recovery.claim-mode"),
          Map.entry(
              "execution.savepoint.ignore-unclaimed-state",
              "execution.state-recovery.ignore-unclaimed-state"),
          Map.entry("high-availability", "high-availability.type"),
          Map.entry("state.backend", "state.backend.type"),
          Map.entry("restart-strategy", "restart-strategy.type"),
          Map.entry("env.java.opts", "env.java.opts.all"),
          Map.entry("kubernetes.jobmanager.cpu", "kubernetes.jobmanager.cpu.amount"),
          Map.entry("kubernetes.taskmanager.cpu", "kubernetes.taskmanager.cpu.amount"));

  private Spellings() {}

  /** The newest name of an option; the name itself if it was never renamed. */
  public static String newest(String key) {
    return NEWEST.getOrDefault(key, key);
  }

  /** The former names of the option whose newest name is given, sorted. */
  public static List<String> older(String newest) {
    return NEWEST.entrySet().stream()
        .filter(entry -> entry.getValue().equals(newest))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
