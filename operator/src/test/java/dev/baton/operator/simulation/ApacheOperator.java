package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.migration.ApacheJob;
import dev.baton.operator.simulation.Program.Volume;
import dev.baton.operator.simulation.Violation.Promise;
import dev.baton.operator.simulation.Volumes.Saved;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Map;
import java.util.Set;

/**
 * The Apache operator with a job of the same name, and the person who suspends it. Like the real
 * one, it leaves the JobManager of a suspended job in place.
 */
final class ApacheOperator {
  static final Saved SAVEPOINT =
      new Saved(Volumes.BUCKET + "/apache/savepoint-30", 30, true, 0, null, Set.of(), 0);

  private static final String JOB_ID = "a".repeat(32);
  private static final Map<String, String> POD_LABELS =
      Map.of("app", World.JOB, "component", "jobmanager", "type", "flink-native-kubernetes");

  private enum State {
    RUNNING,
    SUSPENDING,
    SUSPENDED_WITHOUT_SAVEPOINT,
    SUSPENDED
  }

  private final World world;
  private State state;
  private HasMetadata jobManagerPod;

  ApacheOperator(World world) {
    this.world = world;
  }

  void start() {
    world.volumes.folder(JOB_ID).recordedOn = Volume.USUAL;
    world.volumes.write(
        JOB_ID,
        new Saved(
            Volumes.CHECKPOINTS + "/" + JOB_ID + "/chk-29",
            29,
            false,
            0,
            Volume.USUAL,
            Set.of(),
            0));
    HasMetadata resource = become(State.RUNNING);
    if (world.session == null) {
      createJobManager(resource);
    }
    look();
  }

  private void createJobManager(HasMetadata resource) {
    Deployment deployment = new Deployment();
    deployment.setMetadata(ApiServer.metadata(World.JOB, "apache-deployment"));
    deployment.getMetadata().getOwnerReferences().add(ApiServer.reference(resource));
    world.api.put(deployment);

    Service rest = new Service();
    rest.setMetadata(ApiServer.metadata(World.JOB + "-rest", "apache-service"));
    rest.getMetadata().getOwnerReferences().add(ApiServer.reference(deployment));
    rest.setSpec(new ServiceSpec());
    rest.getSpec().setSelector(POD_LABELS);
    world.api.put(rest);

    var pod = new io.fabric8.kubernetes.api.model.Pod();
    pod.setMetadata(ApiServer.metadata("apache-jobmanager", "apache-pod"));
    pod.getMetadata().setLabels(POD_LABELS);
    pod.setStatus(new PodStatus());
    pod.getStatus().setPhase("Running");
    jobManagerPod = world.api.put(pod);
  }

  void deploymentDeleted() {
    if (state != State.SUSPENDED) {
      throw new Violation(
          Promise.BAD_CHANGE_COSTS_NOTHING,
          "the Apache operator's JobManager is deleted while its job is " + state);
    }
    world.reached.add(Situation.APACHE_JOB_MANAGER_DELETED);
    world.time.after(
        world.time.anyScale(100, 30 * SECOND),
        () -> {
          world.log("apache", "its JobManager is gone");
          world.api.remove(jobManagerPod);
          jobManagerPod = null;
        });
  }

  /** The person mostly waits until Baton asks for the suspension. */
  private void look() {
    world.time.after(
        world.time.anyScale(2 * SECOND, 40 * SECOND),
        () -> {
          boolean asked = "WaitingForApache".equals(world.status().reason());
          if (state == State.SUSPENDED_WITHOUT_SAVEPOINT) {
            become(State.RUNNING);
          } else if (state == State.RUNNING && (asked || world.time.percent(10))) {
            if (asked) {
              world.reached.add(Situation.WAITED_FOR_APACHE);
            }
            become(State.SUSPENDING);
          } else if (state == State.SUSPENDING) {
            finishSuspending();
          }
          if (state != State.SUSPENDED) {
            look();
          }
        });
  }

  private void finishSuspending() {
    if (world.time.percent(15)) {
      become(State.SUSPENDED_WITHOUT_SAVEPOINT);
    } else {
      world.volumes.write(JOB_ID, SAVEPOINT);
      become(State.SUSPENDED);
    }
  }

  /** P2: no job goes to Flink while the Apache operator's runs, or could be run again. */
  void submitted(FlinkJob job) {
    if (state != State.SUSPENDED || jobManagerPod != null) {
      throw new Violation(
          Promise.ONE_RUN,
          job
              + " is submitted beside the Apache operator's "
              + (state == State.SUSPENDED ? "JobManager" : "job"));
    }
    if (SAVEPOINT.path().equals(job.restorePath)) {
      world.reached.add(Situation.APACHE_STATE_TAKEN_OVER);
    }
  }

  boolean suspended() {
    return state == State.SUSPENDED;
  }

  private HasMetadata become(State next) {
    state = next;
    world.log("apache", "its job is {}", next);
    boolean ended = next == State.SUSPENDED || next == State.SUSPENDED_WITHOUT_SAVEPOINT;
    String reconciled =
        "{\"spec\": {\"job\": {\"state\": \"%s\", \"upgradeMode\": \"%s\"}}}"
            .formatted(
                ended ? "suspended" : "running",
                next == State.SUSPENDED ? "savepoint" : "last-state");
    GenericKubernetesResource resource = new GenericKubernetesResource();
    resource.setApiVersion(ApacheJob.API_VERSION);
    resource.setKind(world.jobKind().getSimpleName());
    resource.setMetadata(ApiServer.metadata(World.JOB, "apache-resource"));
    resource.setAdditionalProperty(
        "spec", Map.of("job", Map.of("state", next == State.RUNNING ? "running" : "suspended")));
    // Until it has a savepoint of its own, the status names one from an earlier upgrade.
    resource.setAdditionalProperty(
        "status",
        Map.of(
            "reconciliationStatus",
            Map.of("state", "DEPLOYED", "lastReconciledSpec", reconciled),
            "jobStatus",
            Map.of(
                "jobId",
                JOB_ID,
                "state",
                ended ? "FINISHED" : "RUNNING",
                "upgradeSavepointPath",
                (next == State.SUSPENDED ? SAVEPOINT : Volumes.IMPORTED).path())));
    return world.api.put(resource);
  }
}
