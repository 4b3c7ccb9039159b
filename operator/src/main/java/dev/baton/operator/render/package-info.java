/** Turns a revision into the Kubernetes objects of a cluster and a submitter, with no client. */
@NullMarked
package dev.baton.operator.render;

import org.jspecify.annotations.NullMarked;
