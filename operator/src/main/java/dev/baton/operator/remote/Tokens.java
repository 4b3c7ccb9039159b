package dev.baton.operator.remote;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Derives each attempt's token from one key, so that tokens are stored nowhere. A submitter is
 * given only the token's hash.
 */
public final class Tokens {
  private static final String ALGORITHM = "HmacSHA256";

  private final SecretKeySpec key;

  public Tokens(byte[] key) {
    this.key = new SecretKeySpec(key, ALGORITHM);
  }

  public String token(String uid, int attempt) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      return HexFormat.of()
          .formatHex(mac.doFinal((uid + "/" + attempt).getBytes(StandardCharsets.UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java has " + ALGORITHM, e);
    }
  }

  public String tokenSha256(String uid, int attempt) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256")
                  .digest(token(uid, attempt).getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }
}
