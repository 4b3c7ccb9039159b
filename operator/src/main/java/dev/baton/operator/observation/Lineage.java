package dev.baton.operator.observation;

import dev.baton.api.status.HandledStartRequests;
import org.jspecify.annotations.Nullable;

/**
 * What is written to storage whenever a job is submitted, so that a later resource of the same name
 * knows which program ran and which nonces were used.
 *
 * @param program as in {@link RevisionView}; null if the revision's record was lost
 */
public record Lineage(@Nullable String program, HandledStartRequests actedOn) {}
