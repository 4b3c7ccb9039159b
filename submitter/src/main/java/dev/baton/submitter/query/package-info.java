/** What the operators of a SQL or Table API job compute, and how that differs between two jobs. */
@NullMarked
package dev.baton.submitter.query;

import org.jspecify.annotations.NullMarked;
