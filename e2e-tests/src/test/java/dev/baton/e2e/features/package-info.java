/** Each manifest in examples/, applied to the cluster and judged by its output. */
@NullMarked
package dev.baton.e2e.features;

import org.jspecify.annotations.NullMarked;
