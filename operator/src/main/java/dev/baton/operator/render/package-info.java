/** Turns a revision into Kubernetes objects, without calling the API server. */
@NullMarked
package dev.baton.operator.render;

import org.jspecify.annotations.NullMarked;
