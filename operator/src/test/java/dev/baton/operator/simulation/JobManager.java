package dev.baton.operator.simulation;

import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.PodView.Role;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One JobManager process. What it knows dies with it. */
final class JobManager {
  final Pod pod;
  final Map<String, FlinkJob> jobs = new LinkedHashMap<>();
  final Map<String, Trigger> triggers = new HashMap<>();

  /** The registered TaskManager, or null. */
  Pod taskManager;

  /** Whether another has been elected in its place. */
  boolean replaced;

  JobManager(Pod pod) {
    this.pod = pod;
  }

  boolean alive() {
    return pod.process != null && pod.jobManager == this && !replaced;
  }

  /** Whether the TaskManager is registered and really there. */
  boolean reaches(Pod worker) {
    return alive()
        && worker != null
        && worker == taskManager
        && worker.jobManager == this
        && hears(worker);
  }

  private boolean hears(Pod worker) {
    return worker.process != null
        && !worker.frozen
        && !pod.frozen
        && worker.partition == pod.partition;
  }

  void report(String triggerId, Trigger.State state, String detail) {
    if (triggerId != null) {
      triggers.put(triggerId, new Trigger(triggerId, state, detail));
    }
  }

  Optional<FlinkJob> job(String jobId) {
    return Optional.ofNullable(jobs.get(jobId));
  }

  /** The slots of the TaskManagers that it hears from, once one has registered. */
  int slots() {
    return taskManager == null ? 0 : Program.SLOTS * Math.max(1, heartbeats().size());
  }

  FlinkView.Overview overview() {
    List<FlinkJob> active = jobs.values().stream().filter(job -> !job.ended()).toList();
    int used = active.stream().mapToInt(job -> job.parallelism).sum();
    return new FlinkView.Overview(slots(), Math.max(0, slots() - used), active.size(), null);
  }

  /** The addresses of the TaskManagers that it hears from. */
  Map<String, Instant> heartbeats() {
    Map<String, Instant> heartbeats = new HashMap<>();
    for (Pod worker : pod.world.kubernetes.pods(Role.TASK_MANAGER, pod.cluster)) {
      if (hears(worker)) {
        heartbeats.put(worker.uid, pod.world.time.instant());
      }
    }
    return heartbeats;
  }

  Trigger trigger(String id) {
    return triggers.getOrDefault(id, new Trigger(id, Trigger.State.UNKNOWN, ""));
  }
}
