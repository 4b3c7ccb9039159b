package dev.baton.webhook.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RotationTest {
  private static final String HOST = "baton-webhook.baton-system.svc";
  private static final Instant START = Instant.parse("2049-12-31T23:58:00Z");
  private static final Duration LIFETIME = Duration.ofSeconds(60);
  private static final Duration SETTLING = Duration.ofSeconds(9);
  private static final Keyring EMPTY = new Keyring(List.of());

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void aLaggingApiServerAlwaysTrustsWhatRestartingReplicasServe(long seed) throws Exception {
    Random random = new Random(seed);
    Keyring keyring = EMPTY;
    List<List<X509Certificate>> bundles = new ArrayList<>();
    ServedCertificate[] replicas = {new ServedCertificate(), new ServedCertificate()};
    Set<String> served = new HashSet<>();

    for (int second = 0; second < 240; second++) {
      Instant now = START.plusSeconds(second);
      for (int i = 0; i < replicas.length; i++) {
        boolean restarts = random.nextInt(20) == 0;
        if (restarts) {
          replicas[i] = new ServedCertificate();
        }
        if (second == 0 || restarts || (second + i) % 3 == 0) {
          keyring = keyring.rotated(HOST, LIFETIME, now);
          replicas[i].choose(keyring.identities(), keyring.bundle(), SETTLING, now);
        }
      }
      bundles.add(keyring.bundle());
      for (ServedCertificate replica : replicas) {
        Identity identity = replica.current().orElseThrow();
        served.add(identity.serial());
        assertThat(replica.isTrusted(now)).as("ready at second %d", second).isTrue();
        assertThat(keyring.bundle()).contains(identity.certificate());
        assertThat(bundles.get(Math.max(0, second - 8))).contains(identity.certificate());
      }
    }
    assertThat(served).hasSizeGreaterThanOrEqualTo(7);
    assertThat(keyring.identities()).hasSizeLessThanOrEqualTo(3);
  }

  @Test
  void isReadyOnlyWhileTheBundleTrustsIt() throws Exception {
    Keyring keyring = fresh(HOST, LIFETIME);
    ServedCertificate replica = new ServedCertificate();

    replica.choose(keyring.identities(), fresh(HOST, LIFETIME).bundle(), SETTLING, START);
    assertThat(replica.isTrusted(START)).isFalse();
    replica.choose(keyring.identities(), keyring.bundle(), SETTLING, START);
    assertThat(replica.isTrusted(START)).isTrue();
    assertThat(replica.isTrusted(START.plus(LIFETIME))).isFalse();
    replica.choose(keyring.identities(), List.of(), SETTLING, START);
    assertThat(replica.isTrusted(START)).isFalse();
  }

  @Test
  void aKeyringAtRestIsStoredUnchanged() throws Exception {
    Map<String, String> files = fresh(HOST, LIFETIME).toFiles();

    assertThat(Keyring.fromFiles(files).rotated(HOST, LIFETIME, START.plusSeconds(29)).toFiles())
        .isEqualTo(files);
  }

  @Test
  void aShorterLifetimeRetiresTheLongLivedCertificateAfterAnOverlap() throws Exception {
    Keyring before = fresh(HOST, Duration.ofDays(90));

    Keyring after = before.rotated(HOST, LIFETIME, START.plusSeconds(30));

    assertThat(after.bundle()).hasSize(2).startsWith(before.bundle().get(0));
    for (int second = 60; second <= 90; second += 30) {
      after = after.rotated(HOST, LIFETIME, START.plusSeconds(second));
    }
    assertThat(after.bundle()).hasSize(2).doesNotContainAnyElementsOf(before.bundle());
  }

  @Test
  void damagedAndForeignEntriesAreReplaced() throws Exception {
    Map<String, String> files = new HashMap<>(fresh("other.svc", LIFETIME).toFiles());
    files.put("empty", "");
    files.put("cut", "-----BEGIN CERTIFICATE-----\nA\n-----END CERTIFICATE-----\n");
    files.put("keyless", Pem.of(fresh(HOST, LIFETIME).bundle()));
    files.put(
        "cut key",
        files.get("keyless") + "-----BEGIN PRIVATE KEY-----\nMIGH\n-----END PRIVATE KEY-----\n");

    Keyring healed = Keyring.fromFiles(files).rotated(HOST, LIFETIME, START);

    assertThat(healed.identities()).hasSize(1);
    assertThat(healed.identities().get(0).isForHost(HOST)).isTrue();
    assertThat(healed.toFiles().keySet()).doesNotContainAnyElementsOf(files.keySet());
  }

  private static Keyring fresh(String host, Duration lifetime) throws GeneralSecurityException {
    return EMPTY.rotated(host, lifetime, START);
  }
}
