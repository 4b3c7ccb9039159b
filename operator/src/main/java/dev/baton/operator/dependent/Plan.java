package dev.baton.operator.dependent;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;

/**
 * The objects that should exist after one pass.
 *
 * @param actual the cached objects that the plan was made from. Against a later view, one that it
 *     only meant to keep could be created anew.
 * @param confirm is run before every write, and throws if the status behind the plan is outdated
 * @param takesOver whether the Service and the Ingress of the Apache operator's job become ours
 */
record Plan(
    List<HasMetadata> desired, List<HasMetadata> actual, Runnable confirm, boolean takesOver) {
  private static final String KEY = Plan.class.getName();

  static Plan in(Context<?> context) {
    return context.managedWorkflowAndDependentResourceContext().getMandatory(KEY, Plan.class);
  }

  void putIn(Context<?> context) {
    context.managedWorkflowAndDependentResourceContext().put(KEY, this);
  }
}
