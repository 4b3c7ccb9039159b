package dev.baton.operator.simulation;

import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.Trigger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One JobManager process. What it knows dies with it. */
final class JobManager {
  final Pod pod;
  final Map<String, FlinkJob> jobs = new LinkedHashMap<>();
  final Map<String, Trigger> triggers = new HashMap<>();

  /** The registered TaskManager, or null. */
  Pod taskManager;

  /** Whether another has been elected in its place. */
  boolean deposed;

  JobManager(Pod pod) {
    this.pod = pod;
  }

  boolean alive() {
    return pod.process != null && pod.jobManager == this && !deposed;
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
    return worker.process != null && !worker.frozen && worker.partition == pod.partition;
  }

  void report(String triggerId, Trigger.State state, String detail) {
    if (triggerId != null) {
      triggers.put(triggerId, new Trigger(triggerId, state, detail));
    }
  }

  /** What a poll finds. Without a job id it asks only for the slots. */
  FlinkView view(String jobId, String triggerId, List<Pod> taskManagers) {
    Set<String> registered =
        taskManagers.stream()
            .filter(this::hears)
            .map(worker -> worker.uid)
            .collect(Collectors.toSet());
    if (jobId == null) {
      int slots = taskManager == null ? 0 : Program.SLOTS;
      int running = (int) jobs.values().stream().filter(job -> !job.ended()).count();
      return new FlinkView.Overview(slots, running == 0 ? slots : 0, running, registered);
    }
    FlinkJob job = jobs.get(jobId);
    if (job == null) {
      return new FlinkView.NoSuchJob(jobId, registered);
    }
    return job.view(triggerId == null ? null : trigger(triggerId), registered);
  }

  Trigger trigger(String id) {
    return triggers.getOrDefault(id, new Trigger(id, Trigger.State.UNKNOWN, ""));
  }
}
