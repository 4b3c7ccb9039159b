/** What the operator tells the submitter about its attempt, and the JSON that they speak. */
@NullMarked
package dev.baton.submitter.attempt;

import org.jspecify.annotations.NullMarked;
