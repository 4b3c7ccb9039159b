/** Turns failures into short text for people, with no secret in it. */
@NullMarked
package dev.baton.submitter.report;

import org.jspecify.annotations.NullMarked;
