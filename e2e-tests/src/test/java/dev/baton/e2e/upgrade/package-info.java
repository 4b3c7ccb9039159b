/** Starting a job and changing it: the handover, and what a bad change costs. */
@NullMarked
package dev.baton.e2e.upgrade;

import org.jspecify.annotations.NullMarked;
