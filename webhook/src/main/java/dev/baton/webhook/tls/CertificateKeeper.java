package dev.baton.webhook.tls;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the Secret, the published CA bundle and the served certificate consistent. Every replica
 * runs one, without leader election: each write is conditional on a resource version, and a replica
 * that meets a conflict reads again.
 */
public final class CertificateKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(CertificateKeeper.class);
  private static final Duration LONGEST_PERIOD = Duration.ofSeconds(30);
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final KubernetesClient client;
  private final Resource<ValidatingWebhookConfiguration> configuration;
  private final Resource<Secret> secret;
  private final String name;
  private final String secretName;
  private final String host;
  private final Optional<Duration> lifetime;
  private final Duration period;
  private final ServedCertificate served;
  private final Semaphore changes = new Semaphore(0);
  private @Nullable SharedIndexInformer<ValidatingWebhookConfiguration> watch;

  /** Without a lifetime it writes nothing, and serves what cert-manager issues and publishes. */
  public CertificateKeeper(
      KubernetesClient client,
      String namespace,
      String name,
      String secretName,
      Optional<Duration> lifetime,
      ServedCertificate served) {
    this.client = client;
    this.configuration = client.resources(ValidatingWebhookConfiguration.class).withName(name);
    this.secret = client.secrets().inNamespace(namespace).withName(secretName);
    this.name = name;
    this.secretName = secretName;
    this.host = name + "." + namespace + ".svc";
    this.lifetime = lifetime;
    this.period =
        lifetime
            .map(it -> it.dividedBy(20))
            .filter(it -> it.compareTo(LONGEST_PERIOD) < 0)
            .orElse(LONGEST_PERIOD);
    this.served = served;
  }

  /** Returns only when interrupted. */
  public void run() {
    String lastProblem = "";
    try {
      while (true) {
        Duration pause = RETRY;
        try {
          reconcile();
          watchConfiguration();
          lastProblem = "";
          pause = served.isTrusted(Instant.now()) ? period : RETRY;
        } catch (KubernetesClientException | GeneralSecurityException e) {
          String problem = String.valueOf(e.getMessage());
          boolean lostRace =
              e instanceof KubernetesClientException k && k.getCode() == HTTP_CONFLICT;
          if (!lostRace && !problem.equals(lastProblem)) {
            LOG.warn("Cannot keep the certificate up to date, and will try again: {}", problem);
            lastProblem = problem;
          }
        }
        if (changes.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
          changes.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void reconcile() throws GeneralSecurityException {
    // The configuration is read before the Secret, so that writing a bundle made from an outdated
    // Secret always ends in a conflict.
    ValidatingWebhookConfiguration published =
        existing(configuration, "ValidatingWebhookConfiguration " + name);
    Secret stored = existing(secret, "Secret " + secretName);
    Map<String, String> files = new TreeMap<>();
    stored.getData().forEach((file, content) -> files.put(file, decode(content)));

    List<Identity> available;
    if (lifetime.isPresent()) {
      Keyring keyring = Keyring.fromFiles(files).rotated(host, lifetime.get(), Instant.now());
      storeInSecret(keyring, files, stored);
      publish(keyring, published);
      available = keyring.identities();
    } else {
      available =
          List.of(
              Pem.identity(files.getOrDefault("tls.crt", "") + files.getOrDefault("tls.key", "")));
    }
    served.choose(
        available,
        Pem.certificates(decode(clientConfig(published).getCaBundle())),
        period.multipliedBy(3),
        Instant.now());
  }

  private void storeInSecret(Keyring keyring, Map<String, String> files, Secret stored)
      throws GeneralSecurityException {
    Map<String, String> wanted = keyring.toFiles();
    if (!wanted.equals(files)) {
      wanted.replaceAll((file, content) -> encode(content));
      stored.setData(wanted);
      client.resource(stored).update();
    }
  }

  private void publish(Keyring keyring, ValidatingWebhookConfiguration published)
      throws GeneralSecurityException {
    String bundle = encode(Pem.of(keyring.bundle()));
    if (published.getWebhooks().stream()
        .anyMatch(each -> !bundle.equals(each.getClientConfig().getCaBundle()))) {
      published.getWebhooks().forEach(each -> each.getClientConfig().setCaBundle(bundle));
      client.resource(published).update();
      LOG.info("Published {}", keyring.identities());
    }
  }

  /** Repairs a bundle at once when something replaces the configuration. */
  private void watchConfiguration() {
    if (watch != null && watch.isRunning()) {
      return;
    }
    watch =
        configuration.inform(
            new ResourceEventHandler<>() {
              @Override
              public void onAdd(ValidatingWebhookConfiguration added) {
                changes.release();
              }

              @Override
              public void onUpdate(
                  ValidatingWebhookConfiguration before, ValidatingWebhookConfiguration after) {
                changes.release();
              }

              @Override
              public void onDelete(ValidatingWebhookConfiguration deleted, boolean stale) {}
            });
  }

  private static <T extends HasMetadata> T existing(Resource<T> resource, String description) {
    T found = resource.get();
    if (found == null) {
      throw new KubernetesClientException("the " + description + " does not exist yet");
    }
    return found;
  }

  private static WebhookClientConfig clientConfig(ValidatingWebhookConfiguration configuration) {
    return configuration.getWebhooks().get(0).getClientConfig();
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String decode(@Nullable String base64) {
    return base64 == null ? "" : new String(Base64.getDecoder().decode(base64), UTF_8);
  }
}
