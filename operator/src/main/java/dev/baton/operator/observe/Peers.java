package dev.baton.operator.observe;

import dev.baton.operator.remote.FlinkQueries;
import dev.baton.operator.remote.SubmitterClient;
import dev.baton.operator.remote.Tokens;
import java.util.concurrent.ScheduledExecutorService;

/** The shared means of reaching JobManagers and submitters. */
public record Peers(
    ScheduledExecutorService timer,
    FlinkQueries flink,
    SubmitterClient submitters,
    Tokens tokens,
    SessionBoard sessions) {}
