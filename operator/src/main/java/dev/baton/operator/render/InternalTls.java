package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.tls.SelfSignedCertificate;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Flink's mutual TLS for RPC and blobs, with one certificate that only a cluster's own pods have.
 */
public final class InternalTls {
  private static final String DIRECTORY = "tls";
  private static final String FILE = "internal.jks";
  private static final String PREFIX = "security.ssl.internal.";
  private static final String ALGORITHMS = "security.ssl.algorithms";

  /** A key store must have a password, but it is the Secret that protects the key. */
  private static final String PASSWORD = "none";

  private static final String OUR_SUITE = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";

  /**
   * The REST port uses the same option, so it must keep the default suites of every version of
   * Flink.
   */
  private static final String FLINKS_SUITES =
      "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_RSA_WITH_AES_128_CBC_SHA";

  /** A cluster's key is never renewed, and is deleted with its cluster. */
  private static final Instant FROM = Instant.parse("2020-01-01T00:00:00Z");

  private static final Instant UNTIL = Instant.parse("2120-01-01T00:00:00Z");

  private InternalTls() {}

  private static boolean applies(Placement placement, EffectiveSpec spec) {
    return placement.guarded() && !spec.ownInternalTls();
  }

  static void addTo(Map<String, String> options, Placement placement, EffectiveSpec spec) {
    if (placement.guarded()) {
      options.remove("blob.service.ssl.enabled");
    }
    if (!applies(placement, spec)) {
      return;
    }
    options.put(OptionKeys.INTERNAL_TLS, "true");
    options.remove(PREFIX + "cert.fingerprint");
    for (String store : List.of("keystore", "truststore")) {
      options.put(PREFIX + store, FlinkPod.DIRECTORY + DIRECTORY + "/" + FILE);
      options.put(PREFIX + store + "-type", "JKS");
      options.put(PREFIX + store + "-password", PASSWORD);
    }
    options.put(PREFIX + "key-password", PASSWORD);
    String suites = options.getOrDefault(ALGORITHMS, spec.restTls() ? FLINKS_SUITES : "");
    options.put(ALGORITHMS, suites.isEmpty() ? OUR_SUITE : suites + "," + OUR_SUITE);
    // The data port hands out a partition only to whoever knows its random id.
    options.putIfAbsent("taskmanager.data.ssl.enabled", "false");
  }

  static void mountIn(FlinkPod pod, Placement placement, EffectiveSpec spec) {
    if (applies(placement, spec)) {
      pod.mount(
          DIRECTORY,
          new VolumeBuilder().withNewSecret().withSecretName(name(placement)).endSecret());
    }
  }

  /** The same seed gives the same key, so a Secret that was deleted can be made again. */
  public static Optional<Secret> secret(Placement placement, byte[] seed) {
    if (!applies(placement, placement.revision().effective())) {
      return Optional.empty();
    }
    return Optional.of(
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace(placement.owner().namespace())
            .withName(name(placement))
            .withLabels(
                Labels.ofCluster(placement.owner(), placement.revision().id(), placement.cluster()))
            .endMetadata()
            .withImmutable(true)
            .addToData(FILE, Base64.getEncoder().encodeToString(keyStore(placement.name(), seed)))
            .build());
  }

  private static String name(Placement placement) {
    return placement.flinkCluster().name() + "-tls";
  }

  private static byte[] keyStore(String host, byte[] seed) {
    try {
      // Seeded before its first use, this generator adds no entropy of its own.
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(seed);
      SelfSignedCertificate identity = SelfSignedCertificate.issue(host, FROM, UNTIL, random);
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry(
          "cluster",
          identity.key(),
          PASSWORD.toCharArray(),
          new Certificate[] {identity.certificate()});
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      store.store(bytes, PASSWORD.toCharArray());
      return bytes.toByteArray();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("Every Java can make an EC key and a JKS store", e);
    }
  }
}
