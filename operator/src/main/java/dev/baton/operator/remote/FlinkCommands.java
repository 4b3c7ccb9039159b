package dev.baton.operator.remote;

import dev.baton.operator.decide.model.Action;
import java.util.concurrent.CompletableFuture;

/** Commands to a JobManager. Their results are read by {@link FlinkQueries}. */
public interface FlinkCommands {
  /** Completes when the JobManager has accepted the command, which may take effect later. */
  CompletableFuture<?> send(Endpoint flink, Action.ToFlink action);
}
