package dev.baton.cli.migrate;

import dev.baton.cli.convert.ApacheConfigMap;
import dev.baton.cli.convert.OldKind;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code migrate}. The timeout, if any, applies to each wait. */
public record MigrationRequest(
    String name,
    @Nullable OldKind from,
    boolean dryRun,
    boolean deleteOld,
    boolean specOnly,
    @Nullable String flinkVersion,
    @Nullable String session,
    @Nullable ApacheConfigMap apacheConfig,
    @Nullable Duration timeout) {}
