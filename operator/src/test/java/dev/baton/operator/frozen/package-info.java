/**
 * A copy of the decision from before it was a table. It only exists to show that the table decides
 * the same, and is to be deleted before the behaviour changes.
 */
package dev.baton.operator.frozen;
