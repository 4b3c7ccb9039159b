/** Tells a session cluster and its jobs of each other. */
@NullMarked
package dev.baton.operator.observe.session;

import org.jspecify.annotations.NullMarked;
