package dev.baton.webhook.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Both ends of TLS to localhost, with a certificate of the webhook's own making. */
public record LocalTls(SSLContext server, SSLContext client) {
  public static LocalTls create() throws GeneralSecurityException, IOException {
    Identity identity = CertificateIssuer.issue("localhost", Instant.now(), Duration.ofHours(1));
    ServedCertificate served = new ServedCertificate();
    served.choose(List.of(identity), identity.chain(), Duration.ZERO, Instant.now());

    KeyStore roots = KeyStore.getInstance("PKCS12");
    roots.load(null, null);
    roots.setCertificateEntry("webhook", identity.certificate());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext client = SSLContext.getInstance("TLS");
    client.init(null, trust.getTrustManagers(), null);
    return new LocalTls(served.sslContext(), client);
  }
}
