package dev.baton.operator.simulation;

import dev.baton.api.status.Attempt;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.Map;

/** A StatefulSet, or a submitter's Job. */
final class Workload {
  final Role role;
  final int cluster;
  final Program program;
  final String name;

  /** The submitter's attempt; null for a StatefulSet. */
  final Attempt attempt;

  /** The labels of its pods, as the operator rendered them. */
  final Map<String, String> podLabels;

  final boolean highlyAvailable;

  /** As the API server has it. */
  HasMetadata object;

  /** The pods that it wants; none once it is deleted. */
  int replicas = 1;

  boolean madeItsPod;

  /** Whether a quota keeps it from making a pod. */
  boolean refused;

  /** Whether the pod of this Job has failed or is gone. */
  boolean failed;

  Workload(HasMetadata object, int cluster, Program program, Attempt attempt) {
    this.object = object;
    this.cluster = cluster;
    this.program = program;
    this.attempt = attempt;
    name = ApiServer.name(object);
    PodTemplateSpec template =
        object instanceof StatefulSet set
            ? set.getSpec().getTemplate()
            : ((Job) object).getSpec().getTemplate();
    podLabels = template.getMetadata().getLabels();
    highlyAvailable = podLabels.containsKey(Labels.HA_CLUSTER);
    role =
        attempt != null
            ? Role.SUBMITTER
            : podLabels.get(Labels.COMPONENT).equals(Labels.JOB_MANAGER)
                ? Role.JOB_MANAGER
                : Role.TASK_MANAGER;
  }

  int attemptNumber() {
    return attempt == null ? -1 : attempt.number();
  }
}
