/**
 * What the operator tells the submitter about its attempt, and the helpers for JSON and threads
 * that all packages share.
 */
@NullMarked
package dev.baton.submitter.attempt;

import org.jspecify.annotations.NullMarked;
