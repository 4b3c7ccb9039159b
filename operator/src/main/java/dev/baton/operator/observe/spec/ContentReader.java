package dev.baton.operator.observe.spec;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.remote.Tokens;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the ConfigMaps and Secrets that one resource names. They are polled and not watched: they
 * have no label of Baton's, and the right to get a single Secret is enough this way.
 */
public final class ContentReader implements ContentSource {
  /** For how long an answer is used while no start is being prepared. */
  public static final Duration INTERVAL = Duration.ofSeconds(15);

  private final KubernetesClient client;
  private final Owner owner;
  private final Tokens tokens;
  private final Map<String, Optional<ConfigMapData>> configMaps = new HashMap<>();
  private final Map<String, Optional<String>> secrets = new HashMap<>();
  private final Set<String> forbidden = new HashSet<>();
  private long generation;
  private Instant expiresAt = Instant.MIN;
  private boolean asked;

  public ContentReader(KubernetesClient client, Owner owner, Tokens tokens) {
    this.client = client;
    this.owner = owner;
    this.tokens = tokens;
  }

  /**
   * Begins a pass. One apply can bring a spec and its ConfigMap in either order. So an edit of the
   * spec is never combined with answers from before it, and nor is a start that can still change.
   * That ends with the candidate's check, after which a call would add to the downtime.
   */
  public void begin(long specGeneration, FlinkDeploymentStatus status, Instant now) {
    Candidate candidate = status.candidate();
    boolean preparing =
        (candidate != null && candidate.checkedAt() == null)
            || (status.session() != null && status.session().next() != null);
    if (specGeneration != generation || preparing || !now.isBefore(expiresAt)) {
      generation = specGeneration;
      expiresAt = now.plus(INTERVAL);
      configMaps.clear();
      secrets.clear();
      forbidden.clear();
    }
    asked = false;
  }

  /** When another pass has to ask again; empty unless this one has depended on an answer. */
  public Optional<Instant> nextRead() {
    return asked ? Optional.of(expiresAt) : Optional.empty();
  }

  @Override
  public Optional<ConfigMapData> configMap(String name) {
    asked = true;
    return configMaps.computeIfAbsent(
        name,
        key ->
            Optional.ofNullable(
                    client.configMaps().inNamespace(owner.namespace()).withName(name).get())
                .map(ConfigMapData::of));
  }

  @Override
  public Optional<String> secretDigest(String name) {
    asked = true;
    Optional<String> digest = secrets.computeIfAbsent(name, this::readSecret);
    if (forbidden.contains(name)) {
      throw new ForbiddenSecret(name);
    }
    return digest;
  }

  /** Only the hash is kept. */
  private Optional<String> readSecret(String name) {
    try {
      return Optional.ofNullable(
              client.secrets().inNamespace(owner.namespace()).withName(name).get())
          .map(
              secret ->
                  tokens.secretDigest(owner.uid(), ConfigMapData.canonical(secret.getData())));
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      forbidden.add(name);
      return Optional.empty();
    }
  }
}
