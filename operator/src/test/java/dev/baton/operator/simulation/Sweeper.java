package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Sweep;
import dev.baton.operator.observation.SweeperView;
import dev.baton.operator.simulation.Violation.Promise;
import dev.baton.operator.simulation.Volumes.Saved;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A sweeper's Job and process. It keeps its contract, and goes on for a moment after its deletion.
 */
final class Sweeper {
  SweeperView view = SweeperView.UNSEEN;

  private final World world;
  private Sweep orders;
  private boolean exists;
  private boolean deleted;

  Sweeper(World world) {
    this.world = world;
  }

  int number() {
    return orders == null ? 0 : orders.number();
  }

  boolean gone() {
    return !exists;
  }

  /** A new resource waits for the pods of its predecessor, this one too. */
  void end() {
    exists = false;
    orders = null;
    view = SweeperView.UNSEEN;
  }

  /** Makes or deletes the Job, as the status says. */
  void follow(FlinkDeploymentStatus status, boolean mayCreate) {
    Sweep sweep = status.retention() == null ? null : status.retention().sweep();
    boolean wanted = sweep != null && !sweep.over();
    if (exists && wanted && sweep.number() != number()) {
      throw new Violation(Promise.BOUNDED, "two sweepers");
    }
    if (exists && !wanted && !deleted) {
      deleted = true;
      if (view.equals(SweeperView.UNSEEN)) {
        world.reached.add(Situation.SWEEP_CALLED_OFF);
      }
      Sweep ending = orders;
      world.time.after(
          world.time.anyScale(10, 30 * SECOND),
          () -> {
            exists &= !ending.equals(orders);
            world.observer.childrenChanged();
          });
    } else if (!exists
        && wanted
        && mayCreate
        && world.kubernetes.revisions.containsKey(sweep.revision())) {
      world.time.tell("sweeper", "starts with {}", sweep);
      orders = sweep;
      exists = true;
      deleted = false;
      view = SweeperView.UNSEEN;
      Program program = world.kubernetes.revisions.get(sweep.revision()).program;
      plan(sweep, world.time.anyScale(SECOND, MINUTE), () -> read(sweep, program));
    }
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
      String job = path.replaceFirst("^/checkpoints/(\\w+).*", "$1");
      kept.add(job);
      Saved snapshot =
          path.endsWith(job) && !job.equals(path)
              ? world.volumes.folder(job).checkpoint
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
    for (FlinkJob job : world.flink.jobs) {
      String id = job.attempt.jobId();
      if (job.attempt.number() < sweep.below()
          && job.attempt.number() > sweep.above()
          && !world.earlier(job.attempt.number())
          && job.program.mounted() == program.mounted()
          && !kept.contains(id)) {
        if (shared.contains(id)) {
          world.reached.add(Situation.SHARED_FILES_SPARED);
          spared.add(id);
        } else {
          deletions.add(() -> clear(job));
        }
      }
    }
    work(sweep, deletions, spared);
  }

  private void work(Sweep sweep, Deque<Runnable> deletions, Set<String> spared) {
    if (world.volumes.unreachable || world.faults.now(3)) {
      end(null, "the storage does not answer");
    } else if (deletions.isEmpty()) {
      end(spared, null);
    } else {
      world.snapshotPromises.deletes(deletions.remove());
      plan(sweep, world.time.anyScale(5, 2 * SECOND), () -> work(sweep, deletions, spared));
    }
  }

  private void dispose(String path, Program program) {
    if (world.volumes.read(path, program) != null) {
      world.time.tell("sweeper", "deletes {}", path);
      world.reached.add(Situation.SAVEPOINT_DISPOSED);
      world.volumes.deleteSavepoint(path);
    }
  }

  private void clear(FlinkJob job) {
    Volumes.Folder folder = world.volumes.folder(job.attempt.jobId());
    if (folder.checkpoint != null) {
      world.time.tell("sweeper", "deletes the checkpoints of {}", job);
      world.reached.add(Situation.CHECKPOINTS_SWEPT);
    }
    world.volumes.deleteCheckpoints(job.attempt.jobId());
    folder.swept = true;
    folder.recordedOn = null;
    folder.archivedState = null;
  }

  private void end(Set<String> spared, String failure) {
    view = new SweeperView(List.of(), spared, failure, false);
    world.observer.childrenChanged();
  }

  private void plan(Sweep sweep, long delay, Runnable step) {
    world.time.after(
        delay,
        () -> {
          if (exists && orders.equals(sweep)) {
            step.run();
          }
        });
  }
}
