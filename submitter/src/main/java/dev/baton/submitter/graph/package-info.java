/** The translated job graph, and what can be read from it. */
@NullMarked
package dev.baton.submitter.graph;

import org.jspecify.annotations.NullMarked;
