package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.status.Sweep;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import dev.baton.operator.simulation.Violation.Promise;
import dev.baton.operator.simulation.Volumes.Saved;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A sweeper's Job and process. It keeps its contract, and goes on for a moment after its deletion.
 */
final class Sweeper {
  private final World world;

  /** The Job whose pod exists, or null. */
  private Job job;

  private PodReport.Container container;
  private Instant deletionDue;

  Sweeper(World world) {
    this.world = world;
  }

  /** A Job is null before its creation and after its removal. */
  void jobChanged(Job before, Job after) {
    if (before == null) {
      start(after);
    } else if (after == null) {
      if (container.state() == PodReport.State.RUNNING) {
        world.reached.add(Situation.SWEEP_CALLED_OFF);
      }
      deletionDue = world.time.instant().plusSeconds(30);
      report();
      world.time.after(
          world.time.anyScale(10, 30 * SECOND),
          () -> {
            world.api.remove(
                world.api.get(io.fabric8.kubernetes.api.model.Pod.class, ApiServer.name(job)));
            job = null;
          });
    }
  }

  private void start(Job created) {
    Sweep sweep = world.status().retention() == null ? null : world.status().retention().sweep();
    if (job != null) {
      throw new Violation(Promise.BOUNDED, "two sweepers");
    }
    if (sweep == null || sweep.number() != OwnObjects.number(created, Labels.SWEEP)) {
      throw new Violation(
          Promise.BOUNDED, ApiServer.name(created) + " is created, but is not in status");
    }
    world.log("sweeper", "starts with {}", sweep);
    job = created;
    deletionDue = null;
    container = new PodReport.Container(PodReport.State.RUNNING, 1, world.time.instant(), null);
    report();
    Program program = world.manifests.program(sweep.revision());
    plan(world.time.anyScale(SECOND, MINUTE), () -> read(sweep, program));
  }

  private void report() {
    String name = ApiServer.name(job);
    world.api.put(
        new PodReport(true, container, false, deletionDue, null, Map.of())
            .asPod(
                name,
                name,
                container.startedAt(),
                job.getSpec().getTemplate().getMetadata().getLabels(),
                job));
  }

  private void read(Sweep sweep, Program program) {
    Set<String> kept = new TreeSet<>();
    Set<String> shared = new TreeSet<>();
    for (String path : sweep.keep()) {
      if (world.bug == PlantedBug.SWEEPS_WHAT_WAS_GIVEN_UP
          && world.status().retention() != null
          && world.status().retention().givenUp().stream()
              .anyMatch(each -> each.paths().contains(path))) {
        continue;
      }
      String jobId = path.replaceFirst("^" + Volumes.CHECKPOINTS + "/(\\w+).*", "$1");
      kept.add(jobId);
      Saved snapshot =
          path.endsWith(jobId) && !jobId.equals(path)
              ? world.volumes.folder(jobId).checkpoint
              : world.volumes.read(path, program);
      if (snapshot != null && snapshot.visibleTo(program)) {
        shared.addAll(world.bug == PlantedBug.DELETES_SHARED_FILES ? Set.of() : snapshot.uses());
      } else if (path.equals(sweep.witness())) {
        end(null, "the witness has no checkpoint");
        return;
      }
    }
    Deque<Runnable> deletions = new ArrayDeque<>();
    Set<String> spared = new TreeSet<>();
    for (String path : sweep.dispose()) {
      deletions.add(() -> dispose(path, program));
    }
    for (FlinkJob past : world.flink.jobs) {
      String id = past.attempt.jobId();
      if (past.attempt.number() < sweep.below()
          && past.attempt.number() > sweep.above()
          && !world.earlier(past.attempt.number())
          && past.program.mounted() == program.mounted()
          && !kept.contains(id)) {
        if (shared.contains(id)) {
          world.reached.add(Situation.SHARED_FILES_SPARED);
          spared.add(id);
        } else {
          deletions.add(() -> clear(past));
        }
      }
    }
    work(deletions, spared);
  }

  private void work(Deque<Runnable> deletions, Set<String> spared) {
    if (world.volumes.unreachable || world.faults.now(10)) {
      end(null, "the storage does not answer");
    } else if (deletions.isEmpty()) {
      end(spared, null);
    } else {
      world.snapshotPromises.deletes(deletions.remove());
      plan(world.time.anyScale(5, 2 * SECOND), () -> work(deletions, spared));
    }
  }

  private void dispose(String path, Program program) {
    if (world.volumes.read(path, program) != null) {
      world.log("sweeper", "deletes {}", path);
      world.reached.add(Situation.SAVEPOINT_DISPOSED);
      world.volumes.deleteSavepoint(path);
    }
  }

  private void clear(FlinkJob past) {
    Volumes.Folder folder = world.volumes.folder(past.attempt.jobId());
    if (folder.checkpoint != null) {
      world.log("sweeper", "deletes the checkpoints of {}", past);
      world.reached.add(Situation.CHECKPOINTS_SWEPT);
    }
    world.volumes.deleteCheckpoints(past.attempt.jobId());
    folder.swept = true;
    folder.recordedOn = null;
    folder.archivedState = null;
  }

  private void end(Set<String> spared, String failure) {
    String message =
        spared == null ? "failed " + failure : ("spared " + String.join(" ", spared)).strip();
    container = new PodReport.Container(PodReport.State.EXITED, 1, container.startedAt(), message);
    report();
  }

  private void plan(long delay, Runnable step) {
    Job planner = job;
    world.time.after(
        delay,
        () -> {
          if (planner.equals(job)) {
            step.run();
          }
        });
  }
}
