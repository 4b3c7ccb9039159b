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
 * The certificates that the replicas share, oldest first. A successor is added halfway through a
 * certificate's life, and both stay until they expire, so that trust always overlaps use.
 */
record Keyring(List<Identity> identities) {
  private static final Logger LOG = LoggerFactory.getLogger(Keyring.class);

  /** After the lifetime has been shortened, this retires a certificate before it expires. */
  private static final int GENERATIONS = 3;

  /** Leaves out what cannot be read, so that a damaged Secret heals. */
  static Keyring fromFiles(Map<String, String> files) {
    List<Identity> identities = new ArrayList<>();
    files.forEach(
        (name, text) -> {
          try {
            identities.add(Identity.fromPem(text));
          } catch (GeneralSecurityException e) {
            LOG.warn("Dropping {} from the certificates' Secret: {}", name, e.getMessage());
          }
        });
    identities.sort(comparing(SelfSigned::issuedAt).thenComparing(Identity::serial));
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
      if (identity.names(host)) {
        kept.add(identity);
      }
    }
    if (kept.isEmpty() || isHalfSpent(kept.get(kept.size() - 1), lifetime, now)) {
      kept.add(SelfSigned.issue(host, now, lifetime));
    }
    // Expired ones count as generations until they are the oldest, or a long-lived one would stay.
    return new Keyring(
        kept.stream()
            .skip(Math.max(0, kept.size() - GENERATIONS))
            .dropWhile(identity -> !identity.expiry().isAfter(now))
            .toList());
  }

  /** By the shorter of its own lifetime and the configured one. */
  private static boolean isHalfSpent(Identity identity, Duration lifetime, Instant now) {
    Instant issued = SelfSigned.issuedAt(identity);
    Instant doubleAge = now.plus(Duration.between(issued, now));
    return !doubleAge.isBefore(identity.expiry()) || !doubleAge.isBefore(issued.plus(lifetime));
  }
}
