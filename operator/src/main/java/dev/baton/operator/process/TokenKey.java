package dev.baton.operator.process;

import dev.baton.operator.remote.Tokens;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.security.SecureRandom;
import java.util.Base64;

/** The key behind the submitters' tokens. The first replica to start makes it for all. */
final class TokenKey {
  private static final String ENTRY = "key";

  private TokenKey() {}

  static Tokens load(KubernetesClient client, Settings settings) {
    var secrets = client.secrets().inNamespace(settings.namespace());
    while (true) {
      Secret secret = secrets.withName(settings.keySecret()).require();
      String stored = secret.getData().get(ENTRY);
      if (stored != null) {
        return new Tokens(Base64.getDecoder().decode(stored));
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
}
