/** The reconciler: observe, decide, store the status, and only then act. */
@NullMarked
package dev.baton.operator.reconcile;

import org.jspecify.annotations.NullMarked;
