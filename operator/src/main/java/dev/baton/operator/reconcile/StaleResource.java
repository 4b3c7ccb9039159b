package dev.baton.operator.reconcile;

/** The resource has changed since it was read, so the pass ends and the decision is made again. */
final class StaleResource extends RuntimeException {
  private static final long serialVersionUID = 1;

  StaleResource() {
    super(null, null, false, false);
  }
}
