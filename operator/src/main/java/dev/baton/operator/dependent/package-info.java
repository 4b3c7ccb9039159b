/**
 * The dependent resources, which make a resource's Kubernetes objects what its status records.
 * {@link dev.baton.operator.dependent.Dependents} lists them in order.
 */
@NullMarked
package dev.baton.operator.dependent;

import org.jspecify.annotations.NullMarked;
