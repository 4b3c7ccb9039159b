/** Rules for the current job: how it is proven, stopped and ended, and whether it may run again. */
@NullMarked
package dev.baton.operator.decide.job;

import org.jspecify.annotations.NullMarked;
