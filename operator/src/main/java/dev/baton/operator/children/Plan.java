package dev.baton.operator.children;

import dev.baton.api.FlinkDeployment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;

/**
 * The objects that should exist after one pass.
 *
 * @param confirm is run before every write, and throws if the status behind the plan is outdated
 */
record Plan(List<HasMetadata> objects, Runnable confirm) {
  private static final String KEY = Plan.class.getName();

  static Plan in(Context<FlinkDeployment> context) {
    return context.managedWorkflowAndDependentResourceContext().getMandatory(KEY, Plan.class);
  }

  void putIn(Context<FlinkDeployment> context) {
    context.managedWorkflowAndDependentResourceContext().put(KEY, this);
  }

  <R> List<R> objects(Class<R> type) {
    return objects.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
