package dev.baton.webhook.tls;

import dev.baton.api.tls.SelfSignedCertificate;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Makes the webhook's own certificates. */
final class CertificateIssuer {
  /** Allows for an API server whose clock is behind. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  private static final SecureRandom RANDOM = new SecureRandom();

  private CertificateIssuer() {}

  static Identity issue(String host, Instant now, Duration lifetime)
      throws GeneralSecurityException {
    var issued =
        SelfSignedCertificate.issue(host, now.minus(BACKDATING), now.plus(lifetime), RANDOM);
    return new Identity(issued.key(), List.of(issued.certificate()));
  }

  static Instant issuedAt(Identity identity) {
    return identity.certificate().getNotBefore().toInstant().plus(BACKDATING);
  }
}
