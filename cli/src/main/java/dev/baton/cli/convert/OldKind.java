package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.cli.manifest.Document;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A kind of resource that another operator runs jobs from. */
public enum OldKind {
  APACHE("flink.apache.org", "FlinkDeployment"),
  APACHE_SESSION_JOB("flink.apache.org", "FlinkSessionJob"),
  APACHE_BLUE_GREEN("flink.apache.org", "FlinkBlueGreenDeployment"),
  SPOTIFY("flinkoperator.k8s.io", "FlinkCluster"),
  LYFT("flink.k8s.io", "FlinkApplication");

  private final String group;
  private final String kind;

  OldKind(String group, String kind) {
    this.group = group;
    this.kind = kind;
  }

  public static Optional<OldKind> of(Document document) {
    return Stream.of(values())
        .filter(
            oldKind ->
                document.apiVersion().startsWith(oldKind.group + "/")
                    && document.kind().equals(oldKind.kind))
        .findFirst();
  }

  public boolean isApache() {
    return group.equals(APACHE.group);
  }

  public String batonKind() {
    return this == APACHE_SESSION_JOB ? "FlinkSessionJob" : "FlinkDeployment";
  }

  /** The part of a resource that describes its job and its cluster. */
  public JsonNode spec(JsonNode resource) {
    return resource.at(this == APACHE_BLUE_GREEN ? "/spec/template/spec" : "/spec");
  }

  /** The JSON pointer to Flink's options in that part. */
  public String options() {
    return isApache()
        ? "/flinkConfiguration"
        : this == SPOTIFY ? "/flinkProperties" : "/flinkConfig";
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

  /** The name with its group, by which kubectl tells it from Baton's kind of the same name. */
  public String resource() {
    return plural() + "." + group;
  }

  private String plural() {
    return kind.toLowerCase(Locale.ROOT) + "s";
  }
}
