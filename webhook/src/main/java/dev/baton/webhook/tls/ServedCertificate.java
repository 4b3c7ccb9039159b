package dev.baton.webhook.tls;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The certificate that this replica presents: the newest that every API server trusts by now. */
public final class ServedCertificate {
  private static final Logger LOG = LoggerFactory.getLogger(ServedCertificate.class);

  private Map<String, Instant> trustedSince = Map.of();
  private @Nullable Identity current;
  private @Nullable Identity previous;

  /**
   * Chooses what to serve.
   *
   * @param available oldest first
   * @param published the CA bundle that is stored now
   * @param propagationDelay how long an API server may take to learn of a new bundle
   */
  synchronized void choose(
      List<Identity> available,
      List<X509Certificate> published,
      Duration propagationDelay,
      Instant now) {
    List<Identity> usable =
        available.stream()
            .filter(identity -> identity.expiry().isAfter(now) && identity.isTrustedBy(published))
            .toList();
    Map<String, Instant> since = new HashMap<>();
    // Until one has been published for long enough, the oldest is the likeliest to be trusted by
    // every API server.
    Identity chosen = usable.isEmpty() ? null : usable.get(0);
    for (Identity identity : usable) {
      Instant trusted = trustedSince.getOrDefault(identity.serial(), now);
      since.put(identity.serial(), trusted);
      // A certificate that is about to expire is replaced without that wait.
      if (!trusted.plus(propagationDelay).isAfter(now)
          || (chosen != null && chosen.expiry().isBefore(now.plus(propagationDelay)))) {
        chosen = identity;
      }
    }
    if (chosen != null && (current == null || !chosen.serial().equals(current.serial()))) {
      LOG.info("Serving {}", chosen);
      previous = current;
      current = chosen;
    }
    // If none is usable, the last certificate stays in use, so that the readiness probe can still
    // connect and report the problem.
    trustedSince = since;
  }

  /** Whether the CA bundle, as last seen, trusts the certificate being served. */
  public synchronized boolean isTrusted(Instant now) {
    return current != null
        && trustedSince.containsKey(current.serial())
        && current.expiry().isAfter(now);
  }

  synchronized Optional<Identity> current() {
    return Optional.ofNullable(current);
  }

  /** The certificate may change during a handshake, so the previous one can still be looked up. */
  private synchronized Optional<Identity> withSerial(String serial) {
    return current()
        .filter(identity -> identity.serial().equals(serial))
        .or(() -> Optional.ofNullable(previous));
  }

  /** Returns a context that always presents the certificate that was chosen last. */
  public SSLContext sslContext() throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[] {new Keys()}, null, null);
    return context;
  }

  private final class Keys extends X509ExtendedKeyManager {
    @Override
    public @Nullable String chooseEngineServerAlias(
        String keyType, Principal[] issuers, SSLEngine engine) {
      return alias(keyType);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
      return alias(keyType);
    }

    private @Nullable String alias(String keyType) {
      return current()
          .filter(identity -> identity.key().getAlgorithm().equals(keyType))
          .map(Identity::serial)
          .orElse(null);
    }

    @Override
    public X509Certificate @Nullable [] getCertificateChain(String alias) {
      return withSerial(alias).map(it -> it.chain().toArray(X509Certificate[]::new)).orElse(null);
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
      return withSerial(alias).map(Identity::key).orElse(null);
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
      return Optional.ofNullable(alias(keyType)).stream().toArray(String[]::new);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
      return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
      return null;
    }
  }
}
