package dev.baton.e2e.soak;

import static java.util.Comparator.comparingInt;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Pod;
import java.util.Locale;
import java.util.Optional;

/** Whom a kill is for. */
enum Victim {
  OPERATOR("operator", Step.PROVING),
  OLD_JOBMANAGER("jobmanager", Step.RELEASING),
  OLD_TASKMANAGER("taskmanager", Step.RELEASING),
  NEW_JOBMANAGER("jobmanager", Step.DONE),
  NEW_TASKMANAGER("taskmanager", Step.DONE),
  SUBMITTER("submitter", Step.RELEASING);

  private final String component;

  /** The last step in which it has a part. */
  final Step lastStep;

  Victim(String component, Step lastStep) {
    this.component = component;
    this.lastStep = lastStep;
  }

  boolean isOld() {
    return this == OLD_JOBMANAGER || this == OLD_TASKMANAGER;
  }

  Optional<Pod> find(DeployedJob job, String oldCluster) {
    if (this == OPERATOR) {
      return Optional.of(Operator.leader());
    }
    return job.pods(component).stream()
        .filter(pod -> !pod.isTerminating() && pod.cluster().equals(oldCluster) == isOld())
        .max(comparingInt(pod -> Integer.parseInt(pod.cluster())));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
