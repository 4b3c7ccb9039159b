package dev.baton.cli.connect;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What authenticates a user to the API server. Its toString shows nothing secret. */
record Credential(@Nullable String token, @Nullable Certificate certificate, Instant expiry) {
  /** A client certificate and its key, in PEM. */
  record Certificate(String chain, String key) {
    @Override
    public String toString() {
      return "Certificate";
    }
  }

  @Override
  public String toString() {
    return "Credential until " + expiry;
  }
}
