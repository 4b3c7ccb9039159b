package dev.baton.api.validation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.baton.api.Specs;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.RoleSettings;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Mutates a rich, valid spec at random, within the types that the schema admits. */
class ValidatorFuzzTest {
  private static final Set<String> FREE_FORM = Set.of("flinkConfiguration", "podTemplate", "cpu");
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "0",
          "-1",
          "1",
          "0.99999999",
          "true",
          "NaN",
          "1e999",
          "2147483647",
          "9223372036854775807",
          "8388607t",
          "106751991167300 d",
          "PT1S",
          "500m",
          "2Gi",
          "/",
          "/opt",
          "a/../..",
          "file:",
          "file:///",
          "s3://a:b@c/d?e",
          "local:///%",
          "local:///%00",
          "0 0 0 L-/ * ?",
          "* * * ? * 1#",
          "flink-main-container",
          "%s $1 \\",
          "\0\n" + (char) 0xd800,
          "流",
          "a".repeat(4000),
          "a.".repeat(2000),
          "9".repeat(4000),
          "://:".repeat(1000),
          "a-".repeat(100_000));
  private static final ObjectNode RICH =
      Specs.tree(
          """
      imagePullPolicy: Always
      serviceAccount: flink
      restartNonce: 1
      flinkConfiguration:
        state: {checkpoints.dir: "s3://b/c", savepoints.dir: "s3://b/s"}
        taskmanager: {numberOfTaskSlots: 2, memory.managed.fraction: 0.1, memory.jvm-overhead.fraction: 0.1}
        kubernetes.operator: {periodic.savepoint.interval: "0 0 3 * * ?", pod-template.merge-arrays-by-name: true}
        kubernetes.taskmanager.memory.limit-factor: 2
        heartbeat.timeout: 1 min
      flinkConfigurationFrom: [{option: s3.secret-key, secretKeyRef: {name: s3, key: k}}]
      podTemplate:
        metadata: {labels: {team: a}, annotations: {note: b}}
        spec:
          securityContext: {runAsUser: 9999, runAsNonRoot: true}
          volumes: [{name: state, emptyDir: {sizeLimit: 1Gi}}]
          containers:
            - name: flink-main-container
              env: [{name: A, value: a}]
              ports: [{name: metrics, containerPort: 9249}]
              volumeMounts: [{name: state, mountPath: /state}]
              livenessProbe: {tcpSocket: {port: 1}}
      jobManager: {replicas: 1, resource: {cpu: 0.5}}
      taskManager: {replicas: 2, podTemplate: {spec: {containers: [{name: proxy, image: proxy}]}}}
      job: {entryClass: a.B, args: [a], parallelism: 4, upgradeMode: savepoint, initialSavepointPath: /s/1, savepointRedeployNonce: 1}
      upgrade: {waitForRoom: 1 min}
      """);

  private record Place(JsonNode parent, String key, int index, boolean freeForm) {}

  private final Random random = new Random(4);
  private final List<String> optionNames = List.copyOf(OptionCatalog.names());

  /** The timeout only catches a hang. */
  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void neverThrowsAndWhatItAdmitsCanBeRead() {
    FlinkDeploymentSpec previous = Specs.read(RICH);
    int admitted = 0;
    for (int i = 0; i < 5_000; i++) {
      ObjectNode tree = RICH.deepCopy();
      for (int mutations = random.nextInt(1, 4); mutations > 0; mutations--) {
        mutate(tree);
      }
      FlinkDeploymentSpec spec = Specs.read(tree);
      Findings findings = Validator.validateChange("orders", previous, spec, Defaults.NONE);
      assertThat(
              Stream.concat(findings.errors().stream(), findings.warnings().stream())
                  .map(Finding::toString))
          .allMatch(
              line -> line.length() < 4096 && line.chars().noneMatch(Character::isISOControl));
      if (Validator.validate("orders", spec, Defaults.NONE).errors().isEmpty()) {
        admitted++;
        EffectiveSpec effective = EffectiveSpec.of(spec, Defaults.NONE);
        for (RoleSettings role : List.of(effective.jobManager(), effective.taskManager())) {
          assertThat(role.podTemplate().getSpec()).isNotNull();
          assertThat(role.replicas()).isPositive();
          assertThat(role.memoryLimitBytes()).isGreaterThanOrEqualTo(role.memoryBytes());
          assertThat(role.cpuLimit()).isGreaterThanOrEqualTo(role.cpu());
        }
      }
      previous = spec;
    }
    assertThat(admitted).isBetween(500, 4_500);
  }

  private void mutate(ObjectNode tree) {
    if (random.nextInt(5) == 0 && tree.get("flinkConfiguration") instanceof ObjectNode options) {
      options.set(pick(optionNames), anything(0));
      return;
    }
    List<Place> places = new ArrayList<>();
    collect(tree, false, places);
    Place place = pick(places);
    if (place.parent() instanceof ArrayNode array) {
      array.set(place.index(), replacement(array.get(place.index()), place.freeForm()));
    } else if (place.parent() instanceof ObjectNode object) {
      JsonNode old = object.remove(place.key());
      if (random.nextInt(5) > 0) {
        object.set(
            place.freeForm() && random.nextInt(5) == 0 ? pick(TEXTS) : place.key(),
            replacement(old, place.freeForm()));
      }
    }
  }

  private JsonNode replacement(JsonNode old, boolean freeForm) {
    if (freeForm) {
      return anything(2);
    }
    if (old.isNumber()) {
      return JsonNodeFactory.instance.numberNode(pick(List.of(0, 1, 2, 32768)));
    }
    return old.isTextual() ? TextNode.valueOf(pick(TEXTS)) : JsonNodeFactory.instance.nullNode();
  }

  private JsonNode anything(int depth) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (random.nextInt(depth == 0 ? 7 : 9)) {
      case 0 -> random.nextBoolean() ? nodes.nullNode() : nodes.booleanNode(random.nextBoolean());
      case 1 -> nodes.numberNode(pick(List.of(0L, -1L, 3L, 3_000_000_000L, Long.MAX_VALUE)));
      case 2 -> nodes.numberNode(pick(List.of(0.5, -0.0, 1e308, 1e-308)));
      case 7 -> nodes.arrayNode().add(anything(depth - 1)).add(anything(depth - 1));
      case 8 ->
          nodes
              .objectNode()
              .set(pick(List.of("name", "spec", "containers", "")), anything(depth - 1));
      default -> nodes.textNode(pick(TEXTS));
    };
  }

  private static void collect(JsonNode node, boolean freeForm, List<Place> places) {
    node.forEachEntry(
        (key, value) -> {
          places.add(new Place(node, key, 0, freeForm || FREE_FORM.contains(key)));
          collect(value, freeForm || FREE_FORM.contains(key), places);
        });
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      places.add(new Place(node, "", i, freeForm));
      collect(node.get(i), freeForm, places);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
