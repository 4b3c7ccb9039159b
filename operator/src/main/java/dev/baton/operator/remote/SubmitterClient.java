package dev.baton.operator.remote;

import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.SubmitterState;
import java.util.concurrent.CompletableFuture;

/** The calls to a submitter. */
public interface SubmitterClient {
  /** A submitter's address, the token that it accepts, and the one that its JobManager accepts. */
  record Target(Endpoint endpoint, String token, String clusterToken) {
    /** Leaves out the tokens, so that they reach no log. */
    @Override
    public String toString() {
      return endpoint.toString();
    }
  }

  CompletableFuture<SubmitterState> state(Target submitter);

  /** Completes when the submitter has accepted the request. Its result shows in {@link #state}. */
  CompletableFuture<?> send(Target submitter, Action.ToSubmitter action);
}
