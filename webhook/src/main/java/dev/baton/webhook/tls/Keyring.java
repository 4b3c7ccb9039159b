package dev.baton.webhook.tls;

import static java.util.Comparator.comparing;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The certificates that the replicas share, oldest first. A new one is added halfway through a
 * certificate's lifetime, and both stay until they expire, so that a certificate is trusted before
 * and after it is served.
 */
record Keyring(List<Identity> identities) {
  private static final Logger LOG = LoggerFactory.getLogger(Keyring.class);

  /**
   * The most certificates that are kept. After the lifetime has been shortened, this limit removes
   * a long-lived certificate before it expires.
   */
  private static final int MOST_KEPT = 3;

  /**
   * Leaves out the entries that cannot be read, so that the next write repairs a damaged Secret.
   */
  static Keyring fromFiles(Map<String, String> files) {
    List<Identity> identities = new ArrayList<>();
    files.forEach(
        (name, text) -> {
          try {
            identities.add(Pem.identity(text));
          } catch (GeneralSecurityException e) {
            LOG.warn("Dropping {} from the certificates' Secret: {}", name, e.getMessage());
          }
        });
    identities.sort(comparing(CertificateIssuer::issuedAt).thenComparing(Identity::serial));
    return new Keyring(identities);
  }

  Map<String, String> toFiles() throws CertificateException {
    Map<String, String> files = new TreeMap<>();
    for (Identity identity : identities) {
      files.put(identity.serial() + ".pem", identity.toPem());
    }
    return files;
  }

  List<X509Certificate> bundle() {
    return identities.stream().map(Identity::certificate).toList();
  }

  Keyring rotated(String host, Duration lifetime, Instant now) throws GeneralSecurityException {
    List<Identity> kept = new ArrayList<>();
    for (Identity identity : identities) {
      if (identity.isForHost(host)) {
        kept.add(identity);
      }
    }
    if (kept.isEmpty() || isPastHalfItsLifetime(kept.get(kept.size() - 1), lifetime, now)) {
      kept.add(CertificateIssuer.issue(host, now, lifetime));
    }
    // An expired certificate counts towards the limit until it is the oldest. Otherwise a
    // long-lived certificate would never be removed.
    return new Keyring(
        kept.stream()
            .skip(Math.max(0, kept.size() - MOST_KEPT))
            .dropWhile(identity -> !identity.expiry().isAfter(now))
            .toList());
  }

  /** Measures by the certificate's own lifetime or the configured one, whichever is shorter. */
  private static boolean isPastHalfItsLifetime(Identity identity, Duration lifetime, Instant now) {
    Instant issued = CertificateIssuer.issuedAt(identity);
    Instant doubleAge = now.plus(Duration.between(issued, now));
    return !doubleAge.isBefore(identity.expiry()) || !doubleAge.isBefore(issued.plus(lifetime));
  }
}
