package dev.baton.operator.decide;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * Flink ids that follow from their inputs, so that a repeated decision repeats the same request.
 */
final class Ids {
  private Ids() {}

  static String job(String uid, int attempt) {
    return hex(uid + "/job/" + attempt);
  }

  static String trigger(String jobId, String purpose, long serial) {
    return hex(jobId + "/" + purpose + "/" + serial);
  }

  private static String hex(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
        .toString()
        .replace("-", "");
  }
}
