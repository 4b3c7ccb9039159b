/** Follows the nodes of the Kubernetes cluster, where the operator may read them. */
@NullMarked
package dev.baton.operator.observe.node;

import org.jspecify.annotations.NullMarked;
