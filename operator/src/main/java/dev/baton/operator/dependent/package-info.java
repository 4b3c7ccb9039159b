/** The dependent resources: they make a deployment's Kubernetes objects what its status records. */
@NullMarked
package dev.baton.operator.dependent;

import org.jspecify.annotations.NullMarked;
