package dev.baton.webhook;

import dev.baton.api.config.Defaults;
import dev.baton.webhook.admission.Admission;
import dev.baton.webhook.eviction.Evictions;
import dev.baton.webhook.tls.CertificateKeeper;
import dev.baton.webhook.tls.ServedCertificate;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the webhook. */
public final class WebhookMain {
  private static final Logger LOG = LoggerFactory.getLogger(WebhookMain.class);

  /** Kubernetes may still route requests to a pod for a moment after it has sent SIGTERM. */
  private static final Duration DRAIN = Duration.ofSeconds(8);

  private WebhookMain() {}

  public static void main(String[] args) throws IOException, GeneralSecurityException {
    // A replica whose certificate is no longer renewed must exit, so that Kubernetes restarts it.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          LOG.error("Stopping: thread {} failed", thread.getName(), e);
          Runtime.getRuntime().halt(1);
        });

    Settings settings = Settings.from(System.getenv());
    Admission admission = new Admission(Defaults.read(settings.defaultsFile()));
    admission.warmUp();
    KubernetesClient client = new KubernetesClientBuilder().build();
    Evictions evictions = new Evictions(client, InstantSource.system());
    evictions.warmUp();

    ServedCertificate served = new ServedCertificate();
    CertificateKeeper keeper =
        new CertificateKeeper(
            client,
            settings.namespace(),
            settings.name(),
            settings.secret(),
            settings.lifetime(),
            served);
    WebhookServer server =
        new WebhookServer(
            new InetSocketAddress(settings.port()),
            served.sslContext(),
            admission,
            evictions,
            () -> served.isTrusted(Instant.now()));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(server), "drain"));
    LOG.info("Listening on port {}", server.port());
    keeper.run();
  }

  private static void drain(WebhookServer server) {
    LOG.info("Stopping in {} s, once no more requests are routed here", DRAIN.toSeconds());
    try {
      Thread.sleep(DRAIN.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    server.close();
  }
}
