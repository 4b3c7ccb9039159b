/** Answers the operator's question: what is the newest state, and does the graph fit it? */
@NullMarked
package dev.baton.submitter.search;

import org.jspecify.annotations.NullMarked;
