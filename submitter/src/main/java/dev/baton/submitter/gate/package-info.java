/** Holds back the job until the operator releases it, and then submits it exactly once. */
@NullMarked
package dev.baton.submitter.gate;

import org.jspecify.annotations.NullMarked;
