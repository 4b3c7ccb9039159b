package dev.baton.e2e.harness;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Shows a {@link Scenario}'s progress, and skips the steps that follow a failed one. */
final class Steps implements ExecutionCondition, TestWatcher {
  private @Nullable String failedStep;
  private long startNanos;

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    startNanos = System.nanoTime();
    return failedStep == null
        ? ConditionEvaluationResult.enabled("no step has failed")
        : ConditionEvaluationResult.disabled("it builds on " + failedStep + ", which failed");
  }

  @Override
  public void testSuccessful(ExtensionContext context) {
    print("ok", context);
  }

  @Override
  public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
    failedStep = context.getDisplayName();
    print("FAILED", context);
  }

  private void print(String verdict, ExtensionContext context) {
    System.out.printf(
        "%-6s %3d s  %s.%s%n",
        verdict,
        (System.nanoTime() - startNanos) / 1_000_000_000,
        context.getRequiredTestClass().getSimpleName(),
        context.getDisplayName());
  }
}
