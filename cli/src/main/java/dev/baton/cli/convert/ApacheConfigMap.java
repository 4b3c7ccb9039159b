package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.FlinkVersion;
import dev.baton.api.config.OptionKeys;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.Sources;
import dev.baton.cli.terminal.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ConfigMap into which the Apache operator's chart writes its {@code defaultConfiguration}. */
public record ApacheConfigMap(Document configMap) {
  public static final String NAME = "flink-operator-config";

  /** Tells the user how to pass this ConfigMap to the plugin. */
  public static final String ADVICE =
      "save that operator's ConfigMap " + NAME + " to a file, and pass it with --apache-config";

  private static final String SCOPED = OptionKeys.OPERATOR_PREFIX + "default-configuration.";
  private static final String BY_NAMESPACE = SCOPED + "namespace.";
  private static final String BY_VERSION = SCOPED + "flink-version.";

  /**
   * The options that apply to a job. The others under this prefix configure the Apache operator's
   * own process.
   */
  private static final Pattern FOR_A_JOB =
      Pattern.compile(
          "kubernetes\\.operator\\.((deployment|job|jm-deployment[a-z-]*|savepoint|checkpoint|periodic|cluster|session|pod-template)\\..*|user\\.artifacts\\.http\\.header.*)");

  public static Optional<ApacheConfigMap> among(List<Document> documents) {
    return documents.stream()
        .filter(document -> holdsOptions(document) && document.name().equals(NAME))
        .findFirst()
        .map(ApacheConfigMap::new);
  }

  /** Reads the file of --apache-config, in which the ConfigMap may have any name. */
  public static ApacheConfigMap read(String file) {
    List<Document> documents = Sources.read(List.of(file), false);
    return among(documents)
        .or(
            () ->
                documents.stream()
                    .filter(ApacheConfigMap::holdsOptions)
                    .findFirst()
                    .map(ApacheConfigMap::new))
        .orElseThrow(
            () ->
                new CommandFailure(
                    "--apache-config: "
                        + file
                        + " has no ConfigMap with a config.yaml or a flink-conf.yaml; give it the output of kubectl get configmap "
                        + NAME
                        + " -o yaml"));
  }

  private static boolean holdsOptions(Document document) {
    JsonNode data = document.json().path("data");
    return document.kind().equals("ConfigMap")
        && (data.has(FlinkConfigFile.LINES) || data.has(FlinkConfigFile.YAML));
  }

  /**
   * Returns the defaults that the Apache operator applies to one resource.
   *
   * @param namespace empty if it is not known
   */
  public OldDefaults defaultsFor(OldKind oldKind, Document resource, String namespace) {
    List<String> notes = new ArrayList<>();
    Map<String, String> all = FlinkConfigFile.read(configMap.json(), fileInUse(notes)).asMap();
    if (namespace.isEmpty()
        && all.keySet().stream().anyMatch(key -> key.startsWith(BY_NAMESPACE))) {
      notes.add(
          "The Apache operator's defaults for single namespaces are not carried: the manifest names no namespace. Pass -n.");
    }
    JsonNode spec = oldKind.spec(resource.json());
    JsonNode[] layers =
        Stream.concat(
                Stream.of("", BY_NAMESPACE + namespace + "."),
                versionPrefixes(all.keySet(), spec.path("flinkVersion").asText()))
            .map(prefix -> OldDefaults.tree(under(prefix, all, oldKind)))
            .toArray(JsonNode[]::new);
    if (oldKind != OldKind.APACHE_SESSION_JOB
        && !spec.has("logConfiguration")
        && configMap.json().path("data").has("log4j-console.properties")) {
      notes.add(
          "The Apache operator's log4j-console.properties is not carried: Baton uses the image's. If you have changed it, put it in spec.logConfiguration.");
    }
    return new OldDefaults(FlinkOptions.of(layers), "the Apache operator's defaults", notes);
  }

  /** The chart writes both files, and mounts the older one if its values add anything to that. */
  private String fileInUse(List<String> notes) {
    Set<String> older = lines(FlinkConfigFile.LINES);
    Set<String> newer = lines(FlinkConfigFile.YAML);
    if (newer.containsAll(older) && !older.containsAll(newer)) {
      return FlinkConfigFile.YAML;
    }
    if (!older.containsAll(newer)) {
      notes.add(
          "The Apache operator's config.yaml is not read, since its chart mounts flink-conf.yaml when both are set. If yours mounts config.yaml, take the other out of the file that you pass.");
    }
    return FlinkConfigFile.LINES;
  }

  private Set<String> lines(String file) {
    return configMap
        .json()
        .path("data")
        .path(file)
        .asText("")
        .lines()
        .filter(line -> !line.isBlank())
        .collect(Collectors.toSet());
  }

  /**
   * Returns the prefixes of the defaults for this version of Flink: those for a range such as
   * v1_18+, the oldest first, and then that for this version alone.
   */
  private static Stream<String> versionPrefixes(Set<String> keys, String version) {
    Optional<FlinkVersion> own = FlinkVersion.parse(version);
    return Stream.concat(
        keys.stream()
            .filter(key -> key.startsWith(BY_VERSION) && key.contains("+."))
            .map(key -> key.substring(BY_VERSION.length(), key.indexOf("+.")))
            .flatMap(since -> FlinkVersion.parse(since).stream())
            .filter(since -> own.filter(known -> !known.isBefore(since)).isPresent())
            .distinct()
            .sorted()
            .map(since -> BY_VERSION + since + "+."),
        Stream.of(BY_VERSION + version + "."));
  }

  private static Map<String, String> under(
      String prefix, Map<String, String> all, OldKind oldKind) {
    Map<String, String> options = new TreeMap<>();
    all.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            options.put(key.substring(prefix.length()), value);
          }
        });
    // A session job takes Flink's own options from its session cluster, so it gets only the
    // operator's.
    options
        .keySet()
        .removeIf(
            key ->
                (key.startsWith(OptionKeys.OPERATOR_PREFIX)
                        || oldKind == OldKind.APACHE_SESSION_JOB)
                    && !FOR_A_JOB.matcher(key).matches());
    return options;
  }
}
