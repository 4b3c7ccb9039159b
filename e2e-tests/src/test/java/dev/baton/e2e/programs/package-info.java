/** Programs as people really have them, and programs that others wrote. */
@NullMarked
package dev.baton.e2e.programs;

import org.jspecify.annotations.NullMarked;
