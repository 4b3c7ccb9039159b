package dev.baton.operator.simulation;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.spec.JobState;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.spec.Promotion;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.revision.Revision;
import dev.baton.operator.simulation.Program.Flaw;
import dev.baton.operator.simulation.Program.Volume;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the model's specs as the resources that a user would apply, and knows their revisions. */
final class Manifests {
  /** Revision ids are costly to work out, and the same few come up in every history. */
  private static final Map<List<Object>, String> IDS = new HashMap<>();

  private final World world;
  private final Map<String, Program> programs = new HashMap<>();
  private final Map<String, String> ids = new HashMap<>();

  Manifests(World world) {
    this.world = world;
  }

  /** What the revision with that id really is. */
  Program program(String id) {
    return Objects.requireNonNull(programs.get(id), id);
  }

  String id(Program program) {
    return ids.get(program.revision());
  }

  FlinkResource resource(
      String name, String uid, Spec spec, FlinkDeploymentStatus status, Instant deletedAt) {
    if (spec.written == null) {
      spec.written = write(name, spec);
    }
    FlinkResource resource;
    if (spec.written instanceof FlinkSessionJobSpec written) {
      FlinkSessionJob job = new FlinkSessionJob();
      job.setSpec(written);
      job.setStatus(status);
      resource = job;
    } else {
      FlinkDeployment deployment = new FlinkDeployment();
      deployment.setSpec((FlinkDeploymentSpec) spec.written);
      deployment.setStatus(status);
      resource = deployment;
    }
    ObjectMeta metadata = ApiServer.metadata(name, uid);
    metadata.setGeneration(spec.generation);
    metadata.setDeletionTimestamp(deletedAt == null ? null : deletedAt.toString());
    resource.setMetadata(metadata);
    return resource;
  }

  private Object write(String name, Spec spec) {
    boolean isJob = name.equals(World.JOB);
    boolean hasPods = !isJob || world.session == null;
    Program program = spec.program;
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ObjectNode options = json.putObject("flinkConfiguration");
    options.put("pipeline.name", program.name());
    if (hasPods) {
      addCluster(json, options, program, isJob ? !autoscaled() : world.session.fixedSize);
    } else {
      json.put("deploymentName", World.SESSION);
    }
    if (spec.strategy != null && hasPods) {
      json.putObject("upgrade").putPOJO("strategy", spec.strategy);
    }
    if (isJob) {
      addJob(json, options, spec);
    }
    Object written =
        hasPods
            ? PlainJson.SHARED.convertValue(json, FlinkDeploymentSpec.class)
            : PlainJson.SHARED.convertValue(json, FlinkSessionJobSpec.class);
    if (!spec.malformed) {
      String id =
          IDS.computeIfAbsent(
              List.of(
                  program.revision(),
                  program.code(),
                  program.volume() == Volume.NONE,
                  program.flaw() == Flaw.TOO_BIG,
                  world.setting,
                  world.adaptive,
                  autoscaled(),
                  isJob || world.session.fixedSize),
              key ->
                  Revision.of(
                          written instanceof FlinkSessionJobSpec job
                              ? job.own()
                              : (FlinkDeploymentSpec) written,
                          Defaults.NONE)
                      .id());
      programs.put(id, program);
      ids.put(program.revision(), id);
    }
    return written;
  }

  private void addCluster(ObjectNode json, ObjectNode options, Program program, boolean fixedSize) {
    json.put("image", "flink:2.2").put("flinkVersion", "v2_2");
    // With TLS of its own, a cluster needs no certificate from Baton, which is slow to sign.
    options.put(OptionKeys.INTERNAL_TLS, "true");
    options.put(OptionKeys.SLOTS, Integer.toString(Program.SLOTS));
    json.putObject("jobManager").putObject("resource").put("cpu", 1).put("memory", "2g");
    ObjectNode taskManager = json.putObject("taskManager");
    taskManager
        .putObject("resource")
        .put("cpu", 1)
        .put("memory", program.flaw() == Flaw.TOO_BIG ? "400g" : "2g");
    if (fixedSize) {
      taskManager.put("replicas", program.taskManagers());
    }
    if (world.setting.highAvailability) {
      json.put("serviceAccount", "flink");
      options.put(OptionKeys.HA_TYPE, "kubernetes");
      options.put("high-availability.storageDir", Volumes.BUCKET + "/ha");
    }
    if (world.adaptive) {
      options.put(OptionKeys.SCHEDULER, "adaptive");
    }
  }

  private boolean autoscaled() {
    return world.theme == Theme.AUTOSCALING;
  }

  private void addJob(ObjectNode json, ObjectNode options, Spec spec) {
    ObjectNode job = json.putObject("job");
    job.put("jarURI", "https://jars.example/" + spec.program.code() + ".jar");
    if (spec.malformed) {
      job.put("parallelism", -1);
    } else if (world.session != null) {
      job.put("parallelism", Program.SLOTS);
    } else if (autoscaled()) {
      job.put("parallelism", spec.program.parallelism());
      options.put("job.autoscaler.enabled", "true");
    }
    job.putPOJO("upgradeMode", spec.mode);
    job.putPOJO("state", spec.suspended ? JobState.SUSPENDED : null);
    job.put(
        "initialSavepointPath",
        spec.initialSnapshotName == null ? spec.initialSavepointPath : null);
    job.put("initialSnapshotName", spec.initialSnapshotName);
    job.put("allowNonRestoredState", spec.allowNonRestoredState);
    job.putPOJO("restartPolicy", spec.restartPolicy);
    job.putPOJO("lostNodePolicy", spec.lostNodePolicy);
    job.put("resumeFromStorage", spec.resumeFromStorage);
    job.put("takeOverFromApache", spec.takesOver ? true : null);
    job.put("savepointTriggerNonce", spec.savepointNonce);
    job.putPOJO("promotion", spec.manualPromotion ? Promotion.MANUAL : null);
    job.put("promotedRevision", spec.promoted);
    job.put("savepointRedeployNonce", spec.redeployNonce);
    json.put("restartNonce", spec.restartNonce);
    spec.options().forEach(options::put);
    options.put(OptionKeys.CHECKPOINT_TIMEOUT, Spec.CHECKPOINT_TIMEOUT.toSeconds() + " s");
    if (spec.program.volume() != Volume.NONE) {
      options.put(OptionKeys.CHECKPOINT_DIRECTORY, Volumes.CHECKPOINTS);
      options.put(OptionKeys.SAVEPOINT_DIRECTORY, Volumes.SAVEPOINTS);
    }
  }
}
