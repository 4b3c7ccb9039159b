package dev.baton.cli.convert;

import dev.baton.cli.manifest.Document;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A kind of resource that another operator runs jobs from. */
public enum Peer {
  APACHE("flink.apache.org", "FlinkDeployment"),
  APACHE_SESSION_JOB("flink.apache.org", "FlinkSessionJob"),
  SPOTIFY("flinkoperator.k8s.io", "FlinkCluster"),
  LYFT("flink.k8s.io", "FlinkApplication");

  private final String group;
  private final String kind;

  Peer(String group, String kind) {
    this.group = group;
    this.kind = kind;
  }

  public static Optional<Peer> of(Document document) {
    return Stream.of(values())
        .filter(
            peer ->
                document.apiVersion().startsWith(peer.group + "/")
                    && document.kind().equals(peer.kind))
        .findFirst();
  }

  public ResourceDefinitionContext type() {
    return new ResourceDefinitionContext.Builder()
        .withGroup(group)
        .withVersion("v1beta1")
        .withKind(kind)
        .withPlural(plural())
        .withNamespaced(true)
        .build();
  }

  /** As kubectl takes it, beside Baton's kinds of the same name. */
  public String resource() {
    return plural() + "." + group;
  }

  private String plural() {
    return kind.toLowerCase(Locale.ROOT) + "s";
  }
}
