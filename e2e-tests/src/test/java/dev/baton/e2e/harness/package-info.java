/**
 * What the end-to-end tests stand on: the local cluster, a namespace, and jobs seen from outside.
 */
@NullMarked
package dev.baton.e2e.harness;

import org.jspecify.annotations.NullMarked;
