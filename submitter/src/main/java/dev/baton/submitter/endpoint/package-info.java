/** The HTTP interface that the operator calls. */
@NullMarked
package dev.baton.submitter.endpoint;

import org.jspecify.annotations.NullMarked;
