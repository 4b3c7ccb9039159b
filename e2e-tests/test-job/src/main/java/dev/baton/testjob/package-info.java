/** The ledger job, with the misbehaviours that the end-to-end tests ask for. */
@NullMarked
package dev.baton.testjob;

import org.jspecify.annotations.NullMarked;
