package dev.baton.webhook.tls;

import static dev.baton.webhook.tls.Der.bits;
import static dev.baton.webhook.tls.Der.integer;
import static dev.baton.webhook.tls.Der.octets;
import static dev.baton.webhook.tls.Der.oid;
import static dev.baton.webhook.tls.Der.sequence;
import static dev.baton.webhook.tls.Der.tagged;
import static dev.baton.webhook.tls.Der.time;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.security.auth.x500.X500Principal;

/** Makes server certificates that are trusted directly, so that there is no CA key to guard. */
final class SelfSigned {
  /** Allows for an API server whose clock is behind. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  private static final String ECDSA_WITH_SHA256 = "2a8648ce3d040302";
  private static final String SUBJECT_ALT_NAME = "551d11";
  private static final String EXTENDED_KEY_USAGE = "551d25";
  private static final String SERVER_AUTH = "2b06010505070301";
  private static final int VERSION = 0xa0;
  private static final int EXTENSIONS = 0xa3;
  private static final int DNS_NAME = 0x82;

  private static final SecureRandom RANDOM = new SecureRandom();

  private SelfSigned() {}

  static Identity issue(String host, Instant now, Duration lifetime)
      throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    KeyPair keys = generator.generateKeyPair();

    BigInteger serial = new BigInteger(127, RANDOM).setBit(126);
    // Clients look a bundle's certificates up by name, so each has its own.
    byte[] name = new X500Principal("CN=baton-webhook-" + serial.toString(16)).getEncoded();
    byte[] algorithm = sequence(oid(ECDSA_WITH_SHA256));
    byte[] body =
        sequence(
            tagged(VERSION, integer(BigInteger.TWO)),
            integer(serial),
            algorithm,
            name,
            sequence(time(now.minus(BACKDATING)), time(now.plus(lifetime))),
            name,
            keys.getPublic().getEncoded(),
            tagged(
                EXTENSIONS,
                sequence(
                    extension(SUBJECT_ALT_NAME, tagged(DNS_NAME, host.getBytes(US_ASCII))),
                    extension(EXTENDED_KEY_USAGE, oid(SERVER_AUTH)))));

    Signature signature = Signature.getInstance("SHA256withECDSA");
    signature.initSign(keys.getPrivate());
    signature.update(body);
    byte[] certificate = sequence(body, algorithm, bits(signature.sign()));
    return new Identity(keys.getPrivate(), List.of(Pem.certificate(certificate)));
  }

  static Instant issuedAt(Identity identity) {
    return identity.certificate().getNotBefore().toInstant().plus(BACKDATING);
  }

  private static byte[] extension(String id, byte[] onlyItem) {
    return sequence(oid(id), octets(sequence(onlyItem)));
  }
}
