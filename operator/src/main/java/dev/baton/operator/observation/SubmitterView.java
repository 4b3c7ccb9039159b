package dev.baton.operator.observation;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's submitter.
 *
 * @param pod the UID of its pod: the one that the attempt is bound to, if it is bound
 * @param ended how its process or its Job ended, if so
 * @param state its last answer; null if it has given none or no longer answers
 * @param silence since when its running pod has not answered
 */
public record SubmitterView(
    @Nullable String pod,
    @Nullable String ended,
    @Nullable SubmitterState state,
    @Nullable Silence silence) {
  public static final String CONNECTION_REFUSED = "connection refused";
  public static final SubmitterView UNSEEN = new SubmitterView(null, null, null, null);

  /** A running submitter that does not answer. */
  public record Silence(Instant since, String error) {
    /**
     * A process that is still starting refuses connections. A network that blocks them seldom does.
     */
    public boolean isRefusal() {
      return error.equals(CONNECTION_REFUSED);
    }
  }
}
