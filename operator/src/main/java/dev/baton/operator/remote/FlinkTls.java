package dev.baton.operator.remote;

import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The operator's TLS settings for JobManagers, from ca.crt, tls.crt and tls.key in one directory.
 * Without ca.crt it uses Java's trust store.
 */
public final class FlinkTls {

  private static final char[] NO_PASSWORD = "none".toCharArray();

  private final Path authorities;
  private final Path certificate;
  private final Path key;

  public FlinkTls(Path directory) {
    authorities = directory.resolve("ca.crt");
    certificate = directory.resolve("tls.crt");
    key = directory.resolve("tls.key");
  }

  /** Changes when the kubelet has put renewed files in place. */
  List<Long> version() {
    return Stream.of(authorities, certificate, key)
        .map(file -> file.toFile().lastModified())
        .toList();
  }

  SSLContext load() throws IOException, GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity(), new TrustManager[] {new ByIssuerAlone(trust())}, null);
    return context;
  }

  private KeyManager @Nullable [] identity() throws IOException, GeneralSecurityException {
    if (!Files.exists(key)) {
      return null;
    }
    try (InputStream chain = Files.newInputStream(certificate);
        InputStream secret = Files.newInputStream(key)) {
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(
          CertUtils.createKeyStore(chain, secret, "RSA", NO_PASSWORD, null, null), NO_PASSWORD);
      return keys.getKeyManagers();
    }
  }

  private X509TrustManager trust() throws IOException, GeneralSecurityException {
    KeyStore store = null;
    if (Files.exists(authorities)) {
      store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      try (InputStream in = Files.newInputStream(authorities)) {
        for (Certificate authority :
            CertificateFactory.getInstance("X.509").generateCertificates(in)) {
          store.setCertificateEntry("authority-" + store.size(), authority);
        }
      }
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    return (X509TrustManager) trust.getTrustManagers()[0];
  }

  /** A pod is called at the address that the API server gives, which no certificate can name. */
  private static final class ByIssuerAlone extends X509ExtendedTrustManager {
    private final X509TrustManager issuers;

    ByIssuerAlone(X509TrustManager issuers) {
      this.issuers = issuers;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      issuers.checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw new CertificateException("The operator is only ever the client");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return issuers.getAcceptedIssuers();
    }
  }
}
