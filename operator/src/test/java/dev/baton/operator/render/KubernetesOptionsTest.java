package dev.baton.operator.render;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkVersion;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.api.common.externalresource.ExternalResourceDriver;
import org.apache.flink.api.common.externalresource.ExternalResourceDriverFactory;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.plugin.PluginManager;
import org.apache.flink.runtime.externalresource.ExternalResourceUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each option that Flink defines under {@code kubernetes.}, {@code user.artifacts.} and {@code
 * external-resource} has its effect, or else the user is told that it has none.
 */
class KubernetesOptionsTest {
  private static final Findings NOTHING = new Findings(List.of(), List.of());

  /** The option, a value, where that must show, and as what. MAIN is Flink's container. */
  private static final Map<String, List<String>> EFFECTS =
      """
      kubernetes.service-account                  | jobs       | /taskmanager/spec/serviceAccountName | jobs
      kubernetes.jobmanager.service-account       | jobs       | /jobmanager/spec/serviceAccountName | jobs
      kubernetes.taskmanager.service-account      | jobs       | /taskmanager/spec/serviceAccountName | jobs
      kubernetes.jobmanager.cpu                   | 3          | /jobmanager/MAIN/resources/requests/cpu | 3
      kubernetes.taskmanager.cpu                  | 3          | /taskmanager/MAIN/resources/requests/cpu | 3
      kubernetes.jobmanager.cpu.amount            | 3          | /jobmanager/MAIN/resources/requests/cpu | 3
      kubernetes.taskmanager.cpu.amount           | 3          | /taskmanager/MAIN/resources/requests/cpu | 3
      kubernetes.jobmanager.cpu.limit-factor      | 3          | /jobmanager/MAIN/resources/limits/cpu | 3
      kubernetes.taskmanager.cpu.limit-factor     | 3          | /taskmanager/MAIN/resources/limits/cpu | 3
      kubernetes.jobmanager.memory.limit-factor   | 3          | /jobmanager/MAIN/resources/limits/memory | 3Gi
      kubernetes.taskmanager.memory.limit-factor  | 3          | /taskmanager/MAIN/resources/limits/memory | 6Gi
      kubernetes.jobmanager.labels                | a:b        | /jobmanager/metadata/labels/a | b
      kubernetes.taskmanager.labels               | a:b        | /taskmanager/metadata/labels/a | b
      kubernetes.jobmanager.annotations           | a:b        | /jobmanager/metadata/annotations/a | b
      kubernetes.taskmanager.annotations          | a:b        | /taskmanager/metadata/annotations/a | b
      kubernetes.jobmanager.node-selector         | a:b        | /jobmanager/spec/nodeSelector/a | b
      kubernetes.taskmanager.node-selector        | a:b        | /taskmanager/spec/nodeSelector/a | b
      kubernetes.jobmanager.tolerations           | key:spot   | /jobmanager/spec/tolerations/0/key | spot
      kubernetes.taskmanager.tolerations          | key:spot   | /taskmanager/spec/tolerations/0/key | spot
      kubernetes.container.image.pull-policy      | Never      | /taskmanager/MAIN/imagePullPolicy | Never
      kubernetes.container.image.pull-secrets     | a;b        | /taskmanager/spec/imagePullSecrets/1/name | b
      kubernetes.entry.path                       | /start     | /taskmanager/MAIN/command/0 | /start
      kubernetes.flink.log.dir                    | /logs      | /jobmanager/MAIN/env/0/value | /logs
      kubernetes.hadoop.conf.config-map.name      | site       | /taskmanager/spec/volumes/0/configMap/name | site
      kubernetes.hostnetwork.enabled              | true       | /taskmanager/spec/hostNetwork | true
      kubernetes.secrets                          | keys:/keys | /taskmanager/spec/volumes/0/secret/secretName | keys
      kubernetes.env.secretKeyRef                 | env:A,secret:b,key:c | /jobmanager/MAIN/env/0/valueFrom/secretKeyRef/key | c
      kubernetes.persistent-volume-claims         | data:/data | /taskmanager/spec/volumes/0/persistentVolumeClaim/claimName | data
      kubernetes.persistent-volume-claim-read-only | true      | /jobmanager/MAIN/volumeMounts/0/readOnly | true
      kubernetes.rest-service.exposed.type        | NodePort   | /rest/spec/type | NodePort
      kubernetes.rest-service.labels              | a:b        | /rest/metadata/labels/a | b
      kubernetes.rest-service.annotations         | a:b        | /rest/metadata/annotations/a | b
      external-resources                          | gpu        | /taskmanager/MAIN/resources/requests/example.com~1gpu | 2
      external-resource.gpu.amount                | 3          | /taskmanager/MAIN/resources/limits/example.com~1gpu | 3
      external-resource.gpu.kubernetes.config-key | a.io/fpga  | /taskmanager/MAIN/resources/limits/a.io~1fpga | 2
      """
          .lines()
          .map(row -> List.of(row.replace("MAIN", "spec/containers/0").split(" *\\| *")))
          .collect(toMap(row -> row.get(0), row -> row.subList(1, 4)));

  private static final Map<String, String> GPU =
      Map.of(
          "external-resources", "gpu",
          "external-resource.gpu.amount", "2",
          "external-resource.gpu.kubernetes.config-key", "example.com/gpu");

  private static final Map<String, String> DRIVER =
      Map.of(
          "external-resource.gpu.driver-factory.class",
          Driver.class.getName(),
          "external-resource.gpu.param.mode",
          "shared");

  /** The submitter's own tests show what it does with these. */
  private static final Map<String, String> FOR_THE_SUBMITTER =
      Map.of(
          "user.artifacts.artifact-list", "https://example.com/a.jar;s3://jars/b.jar",
          "user.artifacts.base-dir", "/artifacts",
          "user.artifacts.http-headers", "Team:accounts",
          "user.artifacts.raw-http-enabled", "true");

  private static final Map<String, String> HIGHLY_AVAILABLE =
      Map.of("high-availability.type", "kubernetes", "high-availability.storageDir", "s3://a/ha");

  private static List<FlinkRelease> releases;

  @BeforeAll
  static void readFlinksOptions() throws Exception {
    releases = FlinkRelease.all();
  }

  static Set<String> options() {
    Set<String> options = new TreeSet<>();
    releases.forEach(release -> options.addAll(release.options()));
    return options;
  }

  @Test
  void theListIsThatOfEveryVersionUpToTheNewestTested() {
    assertThat(releases)
        .extracting(release -> release.version().replaceFirst("(\\d+)\\.(\\d+).*", "v$1_$2"))
        .contains("v1_20", "v2_0", "v2_1", "v2_2", FlinkVersion.NEWEST_TESTED.toString());
    assertThat(options())
        .containsAll(EFFECTS.keySet())
        .containsAll(DRIVER.keySet())
        .containsAll(FOR_THE_SUBMITTER.keySet());
  }

  @ParameterizedTest
  @MethodSource("options")
  void worksOrDrawsAWarning(String option) {
    if (EFFECTS.containsKey(option)) {
      assertChangesAnObject(option);
    } else if (DRIVER.containsKey(option)) {
      assertReachesTheDriver();
    } else if (FOR_THE_SUBMITTER.containsKey(option)) {
      assertReachesThePods(Map.of(), option, FOR_THE_SUBMITTER.get(option));
    } else {
      assertThat(findingsOn(option, Map.of()))
          .singleElement()
          .asString()
          .containsAnyOf("has no effect", "Baton owns this option");
      if (findingsOn(option, HIGHLY_AVAILABLE).isEmpty()) {
        assertThat(releases).anyMatch(release -> release.readByClient().contains(option));
        assertReachesThePods(HIGHLY_AVAILABLE, option, "7");
      }
    }
  }

  @Test
  void onlyTaskManagersAskForADevice() {
    Rendering gpu = with(GPU, Map.of());

    assertThat(List.of(gpu.jobManager(), gpu.submitter(), gpu.sweeper()))
        .noneMatch(pod -> pod.toString().contains("example.com/gpu"));
  }

  private static void assertChangesAnObject(String option) {
    List<String> effect = EFFECTS.get(option);
    Map<String, String> needed =
        GPU.containsKey(option)
            ? GPU
            : option.endsWith("read-only")
                ? Map.of("kubernetes.persistent-volume-claims", "data:/data")
                : Map.of();
    Rendering given = with(needed, Map.of(option, effect.get(0)));
    ObjectNode without = configuration(needed);
    without.withObjectProperty("flinkConfiguration").remove(option);

    assertThat(given.findings()).isEqualTo(NOTHING);
    assertThat(given.objects().at(effect.get(1)).asText()).isEqualTo(effect.get(2));
    assertThat(Rendering.of(without).objects().at(effect.get(1)).asText())
        .isNotEqualTo(effect.get(2));
  }

  private static void assertReachesThePods(
      Map<String, String> others, String option, String value) {
    Rendering given = with(others, Map.of(option, value));

    assertThat(given.findings()).isEqualTo(NOTHING);
    assertThat(configurationFile(given)).containsEntry(option, value);
  }

  /** Through the code with which a TaskManager finds its drivers. */
  private static void assertReachesTheDriver() {
    Rendering given = with(GPU, DRIVER);
    Driver driver = new Driver();
    PluginManager plugins =
        new PluginManager() {
          @Override
          public <P> Iterator<P> load(Class<P> service) {
            return List.of(service.cast(driver)).iterator();
          }
        };

    ExternalResourceUtils.createStaticExternalResourceInfoProviderFromConfig(
        Configuration.fromMap(configurationFile(given)), plugins);

    assertThat(given.findings()).isEqualTo(NOTHING);
    assertThat(driver.asked).isEqualTo("2 of {mode=shared}");
  }

  private static List<Finding> findingsOn(String option, Map<String, String> others) {
    Findings findings = with(others, Map.of(option, "7")).findings();
    return Stream.concat(findings.errors().stream(), findings.warnings().stream())
        .filter(finding -> finding.path().equals("spec.flinkConfiguration[" + option + "]"))
        .toList();
  }

  private static Map<String, String> configurationFile(Rendering given) {
    JsonNode file = Rendering.yaml(given.files().get("config.yaml"));
    return file.propertyStream()
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }

  private static Rendering with(Map<String, String> first, Map<String, String> second) {
    ObjectNode fields = configuration(first);
    second.forEach(fields.withObjectProperty("flinkConfiguration")::put);
    return Rendering.of(fields);
  }

  private static ObjectNode configuration(Map<String, String> options) {
    ObjectNode fields = Rendering.yaml("flinkConfiguration: {}");
    options.forEach(fields.withObjectProperty("flinkConfiguration")::put);
    return fields;
  }

  private static final class Driver implements ExternalResourceDriverFactory {
    private String asked = "";

    @Override
    public ExternalResourceDriver createExternalResourceDriver(Configuration parameters) {
      return amount -> {
        asked = amount + " of " + parameters.toMap();
        return Set.of();
      };
    }
  }
}
