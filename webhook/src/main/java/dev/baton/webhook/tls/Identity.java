package dev.baton.webhook.tls;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** A private key and its certificate, followed by any intermediates. */
record Identity(PrivateKey key, List<X509Certificate> chain) {

  String toPem() throws CertificateException {
    return Pem.of(chain) + Pem.of(key);
  }

  X509Certificate certificate() {
    return chain.get(0);
  }

  String serial() {
    return certificate().getSerialNumber().toString(16);
  }

  Instant expiry() {
    return certificate().getNotAfter().toInstant();
  }

  boolean isForHost(String host) throws CertificateException {
    Collection<List<?>> names = certificate().getSubjectAlternativeNames();
    return names != null && names.stream().anyMatch(name -> host.equals(name.get(1)));
  }

  boolean isTrustedBy(List<X509Certificate> bundle) {
    return bundle.stream().anyMatch(root -> chain.stream().anyMatch(link -> signed(root, link)));
  }

  private static boolean signed(X509Certificate issuer, X509Certificate subject) {
    if (!issuer.getSubjectX500Principal().equals(subject.getIssuerX500Principal())) {
      return false;
    }
    try {
      subject.verify(issuer.getPublicKey());
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  /** Leaves out the private key, since this text is logged. */
  @Override
  public String toString() {
    return "certificate " + serial() + ", valid until " + expiry();
  }
}
