package dev.baton.operator.observation;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Version;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for.
 *
 * @param spec the version that the spec names, with its nonces as written; null if it is invalid
 * @param invalid what is wrong with the spec, if anything
 * @param policy the spec's policy; of an invalid spec, as much of it as can be read
 * @param savepointAnnotation each new value of it asks for one savepoint
 */
public record Intent(
    String uid,
    long generation,
    @Nullable Instant deletedAt,
    @Nullable Version spec,
    @Nullable String invalid,
    Policy policy,
    @Nullable String savepointAnnotation) {}
