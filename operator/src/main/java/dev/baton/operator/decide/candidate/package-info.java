/** Rules for the job that is being prepared: when it is ready, dropped and submitted. */
@NullMarked
package dev.baton.operator.decide.candidate;

import org.jspecify.annotations.NullMarked;
