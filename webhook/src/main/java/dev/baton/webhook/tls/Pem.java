package dev.baton.webhook.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Keys and certificates as the text that Secrets and CA bundles hold. */
final class Pem {
  private static final String CERTIFICATE = "CERTIFICATE";
  private static final String KEY = "PRIVATE KEY";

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

  static List<X509Certificate> certificates(String text) throws CertificateException {
    List<X509Certificate> certificates = new ArrayList<>();
    for (byte[] der : blocks(CERTIFICATE, text)) {
      certificates.add(certificate(der));
    }
    return certificates;
  }

  static X509Certificate certificate(byte[] der) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
  }

  static PrivateKey key(String text, String algorithm) throws GeneralSecurityException {
    List<byte[]> keys = blocks(KEY, text);
    if (keys.isEmpty()) {
      throw new InvalidKeySpecException("there is no private key in PKCS#8 form");
    }
    return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(keys.get(0)));
  }

  private static String block(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  private static List<byte[]> blocks(String label, String text) throws CertificateException {
    try {
      return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
          .matcher(text)
          .results()
          .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new CertificateException("a " + label + " block is not Base64", e);
    }
  }
}
