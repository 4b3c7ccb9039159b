/** Rules for a session cluster, which has jobs but no state of its own. */
@NullMarked
package dev.baton.operator.decide.session;

import org.jspecify.annotations.NullMarked;
