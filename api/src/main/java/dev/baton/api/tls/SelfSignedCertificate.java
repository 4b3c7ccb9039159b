package dev.baton.api.tls;

import static dev.baton.api.tls.Der.bits;
import static dev.baton.api.tls.Der.integer;
import static dev.baton.api.tls.Der.octets;
import static dev.baton.api.tls.Der.oid;
import static dev.baton.api.tls.Der.sequence;
import static dev.baton.api.tls.Der.tagged;
import static dev.baton.api.tls.Der.time;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import javax.security.auth.x500.X500Principal;

/** A key and a certificate that is trusted directly, so that there is no CA key to guard. */
public record SelfSignedCertificate(PrivateKey key, X509Certificate certificate) {
  private static final String ECDSA_WITH_SHA256 = "2a8648ce3d040302";
  private static final String SUBJECT_ALT_NAME = "551d11";
  private static final String EXTENDED_KEY_USAGE = "551d25";
  private static final String SERVER_AUTH = "2b06010505070301";
  private static final String CLIENT_AUTH = "2b06010505070302";
  private static final int VERSION = 0xa0;
  private static final int EXTENSIONS = 0xa3;
  private static final int DNS_NAME = 0x82;

  /**
   * Issues a certificate that is valid for servers and for clients. The same random numbers give
   * the same certificate.
   */
  public static SelfSignedCertificate issue(
      String host, Instant from, Instant until, SecureRandom random)
      throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"), random);
    KeyPair keys = generator.generateKeyPair();
    BigInteger serial = new BigInteger(127, random).setBit(126);
    // Clients look a bundle's certificates up by name, so each has its own.
    byte[] name = new X500Principal("CN=baton-" + serial.toString(16)).getEncoded();
    byte[] algorithm = sequence(oid(ECDSA_WITH_SHA256));
    byte[] body =
        sequence(
            tagged(VERSION, integer(BigInteger.TWO)),
            integer(serial),
            algorithm,
            name,
            sequence(time(from), time(until)),
            name,
            keys.getPublic().getEncoded(),
            tagged(
                EXTENSIONS,
                sequence(
                    extension(SUBJECT_ALT_NAME, tagged(DNS_NAME, host.getBytes(US_ASCII))),
                    extension(EXTENDED_KEY_USAGE, oid(SERVER_AUTH), oid(CLIENT_AUTH)))));
    Signature signature = Signature.getInstance("SHA256withECDSA");
    signature.initSign(keys.getPrivate(), random);
    signature.update(body);
    byte[] encoded = sequence(body, algorithm, bits(signature.sign()));
    return new SelfSignedCertificate(
        keys.getPrivate(),
        (X509Certificate)
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(encoded)));
  }

  private static byte[] extension(String id, byte[]... items) {
    return sequence(oid(id), octets(sequence(items)));
  }

  /** Leaves out the private key, so that it cannot reach a log. */
  @Override
  public String toString() {
    return certificate.getSubjectX500Principal().getName();
  }
}
