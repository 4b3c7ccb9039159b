/** Measures the operator with thousands of deployments, on stand-ins for their pods. */
@NullMarked
package dev.baton.bench.fleet;

import org.jspecify.annotations.NullMarked;
