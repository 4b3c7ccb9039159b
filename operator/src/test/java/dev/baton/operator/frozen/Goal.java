package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Origin;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import org.jspecify.annotations.Nullable;

/** What a deployment should come to next. */
sealed interface Goal {

  /** Leave the job as it is. */
  record Keep() implements Goal {}

  /** Stop the job and start no other. */
  record Suspend() implements Goal {}

  /** Stop the job with its state, and wait for its session to have a cluster again. */
  record Vacate(String why) implements Goal {}

  /** Run a version in a new attempt. */
  record Start(Version version, Purpose purpose, Origin origin) implements Goal {

    static Start of(Candidate candidate) {
      return new Start(
          candidate.attempt().version(), candidate.attempt().purpose(), candidate.origin());
    }

    /** Whether it mends or moves the running version, rather than putting the spec in place. */
    boolean repairs() {
      return purpose == Purpose.RECOVERY || purpose == Purpose.ROLLBACK || purpose == Purpose.MOVE;
    }

    boolean servedBy(@Nullable Candidate candidate) {
      return candidate != null
          && candidate.attempt().version().equals(version)
          && candidate.attempt().purpose() == purpose;
    }
  }
}
