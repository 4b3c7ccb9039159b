package dev.baton.operator.observe.poll;

import dev.baton.operator.remote.FlinkQueries;
import dev.baton.operator.remote.SubmitterClient;
import dev.baton.operator.remote.Tokens;
import java.time.InstantSource;
import java.util.concurrent.ScheduledExecutorService;

/** What all pollers share: the time, and the means to reach JobManagers and submitters. */
public record PollContext(
    InstantSource clock,
    ScheduledExecutorService timer,
    FlinkQueries flink,
    SubmitterClient submitters,
    Tokens tokens) {}
