package dev.baton.operator.process;

import dev.baton.operator.dependent.Installation;
import dev.baton.operator.remote.Tokens;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;

/**
 * The key from which all tokens and the clusters' certificates are derived. The first replica to
 * start generates it, and stores it in a Secret for the others.
 *
 * <p>If the key is lost, a new one is generated. JobManagers accept the new tokens once the kubelet
 * has refreshed their ConfigMaps. Each job with {@code upgradeOnChange.secrets} is upgraded once,
 * since the hashes of its Secrets depend on the key.
 */
final class TokenKey {
  private static final String ENTRY = "key";

  private TokenKey() {}

  /** Returns the installation that the key is for. */
  static Installation load(KubernetesClient client, Settings settings) throws IOException {
    String submitter = encoded(settings.submitterJar());
    String guard = encoded(settings.submitterJar().resolveSibling("guard.jar"));
    var secrets = client.secrets().inNamespace(settings.namespace());
    while (true) {
      Secret secret = secrets.withName(settings.keySecret()).require();
      String stored = secret.getData().get(ENTRY);
      if (stored != null) {
        return new Installation(
            new Tokens(Base64.getDecoder().decode(stored)),
            secret.getMetadata().getUid(),
            submitter,
            guard,
            settings.jobAccount());
      }
      byte[] key = new byte[32];
      new SecureRandom().nextBytes(key);
      try {
        secrets
            .resource(
                new SecretBuilder(secret)
                    .addToData(ENTRY, Base64.getEncoder().encodeToString(key))
                    .build())
            .update();
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
          throw e;
        }
      }
    }
  }

  /** Interned, as the copies in the informers' caches are, so that all share one string. */
  private static String encoded(Path jar) throws IOException {
    return Base64.getEncoder().encodeToString(Files.readAllBytes(jar)).intern();
  }
}
