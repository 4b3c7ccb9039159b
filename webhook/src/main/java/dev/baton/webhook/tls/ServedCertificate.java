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

/** The certificate that this replica presents: the newest that every API server has heard of. */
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
   * @param settling how long an API server may take to learn of a new bundle
   */
  synchronized void choose(
      List<Identity> available, List<X509Certificate> published, Duration settling, Instant now) {
    List<Identity> usable =
        available.stream()
            .filter(identity -> identity.expiry().isAfter(now) && identity.isTrustedBy(published))
            .toList();
    Map<String, Instant> since = new HashMap<>();
    // Until one has settled, the oldest is the likeliest to be known everywhere.
    Identity chosen = usable.isEmpty() ? null : usable.get(0);
    for (Identity identity : usable) {
      Instant trusted = trustedSince.getOrDefault(identity.serial(), now);
      since.put(identity.serial(), trusted);
      // One about to expire cannot wait for its successor to settle.
      if (!trusted.plus(settling).isAfter(now)
          || (chosen != null && chosen.expiry().isBefore(now.plus(settling)))) {
        chosen = identity;
      }
    }
    if (chosen != null && (current == null || !chosen.serial().equals(current.serial()))) {
      LOG.info("Serving {}", chosen);
      previous = current;
      current = chosen;
    }
    // With nothing usable, the last certificate still answers the probes, which say so.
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

  /** A handshake may span a change, so the one before is still known. */
  private synchronized Optional<Identity> withSerial(String serial) {
    return current()
        .filter(identity -> identity.serial().equals(serial))
        .or(() -> Optional.ofNullable(previous));
  }

  /** A context whose handshakes follow each later choice. */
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
