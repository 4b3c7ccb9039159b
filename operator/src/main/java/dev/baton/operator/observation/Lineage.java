package dev.baton.operator.observation;

import dev.baton.api.status.ActedOn;
import org.jspecify.annotations.Nullable;

/**
 * What each release leaves in storage for a later resource of the same name.
 *
 * @param program as in {@link RevisionView}; null if the revision's record was lost
 */
public record Lineage(@Nullable String program, ActedOn actedOn) {}
