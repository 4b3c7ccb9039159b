package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.status.Attempt;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.PodView.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Flink's processes: how they find and lose each other, and their REST API. */
final class Flink {
  static final long HEARTBEAT_TIMEOUT = 50 * SECOND;

  /** Every job that was ever submitted, the oldest first. */
  final List<FlinkJob> jobs = new ArrayList<>();

  private final World world;
  private final Map<Integer, JobManager> leaders = new HashMap<>();

  Flink(World world) {
    this.world = world;
  }

  /** The last job that was submitted, or null. */
  FlinkJob lastJob() {
    return jobs.isEmpty() ? null : jobs.get(jobs.size() - 1);
  }

  /** The process behind the cluster's address, or null if none answers. */
  JobManager reach(int cluster) {
    Pod pod = world.kubernetes.pod(Role.JOB_MANAGER, world.flinkCluster(cluster));
    return pod != null && pod.answers() ? pod.jobManager : null;
  }

  void processStarted(Pod pod) {
    if (pod.role == Role.SUBMITTER) {
      pod.submitter = new Submitter(world, pod);
      return;
    }
    if (pod.role == Role.JOB_MANAGER) {
      pod.jobManager = new JobManager(pod);
      JobManager last = leaders.put(pod.cluster, pod.jobManager);
      if (last != null && pod.owner.highlyAvailable) {
        takeOver(last, pod.jobManager);
      }
    }
    register(pod.cluster);
  }

  /**
   * The new leader recovers every job whose result is not stored. TaskManagers follow it at once.
   */
  private void takeOver(JobManager last, JobManager next) {
    last.replaced = true;
    if (last.taskManager != null && last.taskManager.jobManager == last) {
      last.taskManager.jobManager = null;
    }
    last.taskManager = null;
    last.jobs.values().stream()
        .filter(job -> !job.resultStored)
        .forEach(job -> job.failOverTo(next));
  }

  /** A TaskManager that finds itself dropped ends its tasks, and registers again. */
  void wakes(Pod pod) {
    if (pod.answers()) {
      jobs.forEach(job -> job.droppedWorkers.remove(pod));
    }
    register(pod.cluster);
    world.operator.answersChanged();
  }

  void processEnded(Pod pod) {
    jobs.forEach(FlinkJob::adaptSoon);
    jobs.forEach(job -> job.droppedWorkers.remove(pod));
    JobManager jobManager = pod.jobManager;
    if (jobManager == null) {
      return;
    }
    if (pod.role == Role.JOB_MANAGER) {
      cutOff(pod);
      return;
    }
    pod.jobManager = null;
    jobManager.jobs.values().forEach(job -> job.tasksEndOn(pod));
    if (jobManager.alive()) {
      world.time.after(world.time.anyScale(100, HEARTBEAT_TIMEOUT), () -> drop(jobManager, pod));
    }
  }

  /** The two sides notice only when their heartbeats time out. Until then the tasks run on. */
  void cutOff(Pod pod) {
    JobManager jobManager = pod.jobManager;
    Pod worker = jobManager == null ? null : jobManager.taskManager;
    if (worker == null) {
      return;
    }
    if (!jobManager.alive() && jobManager.jobs.values().stream().anyMatch(FlinkJob::processing)) {
      world.reached.add(Situation.TASKS_OUTLIVED_JOB_MANAGER);
    }
    world.time.after(HEARTBEAT_TIMEOUT, () -> drop(jobManager, worker));
  }

  private void drop(JobManager jobManager, Pod worker) {
    if (jobManager.taskManager != worker || jobManager.reaches(worker)) {
      return;
    }
    jobManager.taskManager = null;
    if (worker.jobManager == jobManager) {
      worker.jobManager = null;
    }
    jobManager.jobs.values().forEach(job -> job.taskManagerLost(worker));
    register(worker.cluster);
    world.operator.answersChanged();
  }

  void register(int cluster) {
    world.time.after(
        world.time.between(100, 2 * SECOND),
        () -> {
          JobManager jobManager = reach(cluster);
          if (jobManager == null) {
            return;
          }
          Pod worker =
              world.kubernetes.pods(Role.TASK_MANAGER, cluster).stream()
                  .filter(pod -> pod.answers() && pod.jobManager == null)
                  .findFirst()
                  .orElse(null);
          if (jobManager.taskManager == null && worker != null) {
            jobManager.taskManager = worker;
            worker.jobManager = jobManager;
            world.operator.answersChanged();
          }
          jobManager.jobs.values().forEach(FlinkJob::deploy);
          jobManager.jobs.values().forEach(FlinkJob::adaptSoon);
        });
  }

  FlinkJob submit(
      JobManager jobManager, Attempt attempt, Program program, String restorePath, boolean claims) {
    FlinkJob job = new FlinkJob(world, jobManager, attempt, program, restorePath, claims);
    jobManager.jobs.put(attempt.jobId(), job);
    jobs.add(job);
    return job;
  }

  void receive(JobManager jobManager, Action.ToFlink request) {
    if (request instanceof Action.Cancel cancel) {
      FlinkJob job = jobManager.jobs.get(cancel.jobId());
      if (job != null) {
        world.promises.operatorStops(job);
        job.cancel();
      }
    } else if (request instanceof Action.Rescale rescale) {
      jobManager
          .job(rescale.jobId())
          .ifPresent(job -> job.request(Collections.max(rescale.parallelisms().values())));
    } else if (request instanceof Action.Checkpoint checkpoint) {
      FlinkJob job = accept(jobManager, checkpoint.jobId(), checkpoint.triggerId());
      if (job != null) {
        job.checkpoint(checkpoint.triggerId());
      }
    } else if (request instanceof Action.Savepoint savepoint) {
      FlinkJob job = accept(jobManager, savepoint.jobId(), savepoint.triggerId());
      if (job != null) {
        if (savepoint.stop()) {
          world.promises.operatorStops(job);
        }
        job.savepoint(savepoint.triggerId(), savepoint.directory(), savepoint.stop());
      }
    }
  }

  /** One trigger id starts one operation. */
  private FlinkJob accept(JobManager jobManager, String jobId, String triggerId) {
    if (jobManager.triggers.containsKey(triggerId)) {
      return null;
    }
    FlinkJob job = jobManager.jobs.get(jobId);
    jobManager.report(
        triggerId, job == null ? Trigger.State.FAILED : Trigger.State.IN_PROGRESS, "no such job");
    world.operator.answersChanged();
    return job;
  }
}
