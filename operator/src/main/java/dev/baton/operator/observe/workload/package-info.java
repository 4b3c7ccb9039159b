/** Reads pods, StatefulSets and Jobs: what state they are in, and why a pod does not start. */
@NullMarked
package dev.baton.operator.observe.workload;

import org.jspecify.annotations.NullMarked;
