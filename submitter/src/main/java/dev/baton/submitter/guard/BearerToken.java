package dev.baton.submitter.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** Recognises a token by its hash, so that reading the pod's files does not reveal it. */
public final class BearerToken {
  private static final String SCHEME = "Bearer ";

  private final byte[] sha256;

  public BearerToken(String sha256Hex) {
    sha256 = StringUtils.hexStringToByte(sha256Hex);
  }

  public boolean accepts(@Nullable String authorization) {
    if (authorization == null || !authorization.startsWith(SCHEME)) {
      return false;
    }
    try {
      byte[] token = authorization.substring(SCHEME.length()).getBytes(UTF_8);
      return MessageDigest.isEqual(sha256, MessageDigest.getInstance("SHA-256").digest(token));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
