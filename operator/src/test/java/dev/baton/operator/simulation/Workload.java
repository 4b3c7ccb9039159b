package dev.baton.operator.simulation;

import dev.baton.api.status.Attempt;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView.Role;

/** A StatefulSet, or a submitter's Job. */
final class Workload {
  final Role role;
  final int cluster;
  final Program program;
  final String name;

  /** The submitter's attempt; null for a StatefulSet. */
  final Attempt attempt;

  boolean up = true;
  int replicas = 1;
  boolean highlyAvailable;
  boolean madeItsPod;
  PodProblem refusal;
  String ended;

  Workload(Role role, int cluster, Program program, Attempt attempt) {
    this.role = role;
    this.cluster = cluster;
    this.program = program;
    this.attempt = attempt;
    this.name =
        switch (role) {
          case JOB_MANAGER -> "jm-" + cluster;
          case TASK_MANAGER -> "tm-" + cluster;
          case SUBMITTER -> "submitter-" + attempt.number();
        };
  }

  int attemptNumber() {
    return attempt == null ? -1 : attempt.number();
  }
}
