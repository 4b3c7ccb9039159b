package dev.baton.operator.dependent;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;

/**
 * The objects that should exist after one pass. It reaches the dependent resources through the
 * pass's {@link Context}.
 *
 * @param cached the objects that the plan was made from. If it were compared with a later state of
 *     the cache, an object that it only meant to keep could be created again.
 * @param beforeWrite throws if the status that the plan was made from is outdated
 * @param migrating whether the spec asks to take over a job from the Apache operator
 */
record Plan(
    List<HasMetadata> desired, List<HasMetadata> cached, Runnable beforeWrite, boolean migrating) {
  private static final String KEY = Plan.class.getName();

  static Plan in(Context<?> context) {
    return context.managedWorkflowAndDependentResourceContext().getMandatory(KEY, Plan.class);
  }

  void putIn(Context<?> context) {
    context.managedWorkflowAndDependentResourceContext().put(KEY, this);
  }
}
