/** The reconciler and the model, run in the test's own JVM against the real API server. */
@NullMarked
package dev.baton.e2e.wiring;

import org.jspecify.annotations.NullMarked;
