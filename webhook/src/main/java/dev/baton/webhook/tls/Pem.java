package dev.baton.webhook.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.util.Base64;
import java.util.List;

/** Keys and certificates as the text that Secrets and CA bundles hold. */
final class Pem {
  private static final String CERTIFICATE = "CERTIFICATE";
  private static final String KEY = "PRIVATE KEY";
  private static final char[] NO_PASSWORD = {};

  private Pem() {}

  static String of(List<X509Certificate> certificates) throws CertificateException {
    StringBuilder text = new StringBuilder();
    for (X509Certificate certificate : certificates) {
      text.append(block(CERTIFICATE, certificate.getEncoded()));
    }
    return text.toString();
  }

  static String of(PrivateKey key) {
    return block(KEY, key.getEncoded());
  }

  /** Text without a certificate, such as a CA bundle that is not filled yet, gives none. */
  static List<X509Certificate> certificates(String text) throws CertificateException {
    if (!text.contains(CERTIFICATE)) {
      return List.of();
    }
    return CertificateFactory.getInstance("X.509").generateCertificates(stream(text)).stream()
        .map(X509Certificate.class::cast)
        .toList();
  }

  /** Reads a certificate chain that is followed by its private key. */
  static Identity identity(String text) throws GeneralSecurityException {
    int keyStart = text.indexOf("-----BEGIN " + KEY);
    String certificates = keyStart < 0 ? text : text.substring(0, keyStart);
    List<X509Certificate> chain = certificates(certificates);
    if (chain.isEmpty()) {
      throw new CertificateException("there is no certificate");
    }
    if (keyStart < 0) {
      throw new InvalidKeySpecException("there is no private key in PKCS#8 form");
    }
    try {
      String algorithm = chain.get(0).getPublicKey().getAlgorithm();
      KeyStore store =
          CertUtils.createKeyStore(
              stream(certificates),
              stream(text.substring(keyStart)),
              algorithm,
              NO_PASSWORD,
              null,
              null);
      return new Identity(
          (PrivateKey) store.getKey(store.getCertificateAlias(chain.get(0)), NO_PASSWORD), chain);
    } catch (IOException | RuntimeException e) {
      // The library's parser throws unchecked exceptions for some damaged keys.
      throw new InvalidKeySpecException("the private key cannot be read", e);
    }
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(US_ASCII));
  }

  private static String block(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }
}
