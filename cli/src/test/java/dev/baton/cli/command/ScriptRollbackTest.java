package dev.baton.cli.command;

import static dev.baton.cli.Invocation.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.operator.observe.spec.ConfigMapData;
import dev.baton.operator.observe.spec.ContentSource;
import dev.baton.operator.revision.Contents;
import dev.baton.operator.revision.Revision;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ScriptRollbackTest implements ContentSource {
  private static final String SPEC =
      "{restartNonce: 1, job: {sql: {configMapKeyRef: {name: scripts, key: a}}}}";
  private static final Revision FIRST = revision("first");
  private static final Revision SECOND = revision("second");

  private String inConfigMap = "second";

  @Test
  void aScriptThatTheConfigMapNoLongerHoldsGoesIntoTheSpec() {
    assertThat(rollBack(FIRST, SECOND))
        .isEqualTo(yaml("{restartNonce: 1, job: {sql: {script: first}}}"));
  }

  @Test
  void oneThatIsTooLongForTheSpecHasToBePutBack() {
    assertThatThrownBy(() -> rollBack(revision("-".repeat(300_000)), SECOND))
        .hasMessageContaining("put it back into the ConfigMap scripts");
  }

  @Test
  void oneThatItHoldsAgainNeedsARestart() {
    inConfigMap = "first";

    assertThat(rollBack(FIRST, SECOND)).isEqualTo(yaml(SPEC.replace("1", "2")));
  }

  @Test
  void aRestartThatHasNotComeThroughIsWithdrawn() {
    assertThat(rollBack(FIRST, FIRST)).isEqualTo(yaml(SPEC.replace("restartNonce: 1, ", "")));
  }

  private JsonNode rollBack(Revision chosen, Revision running) {
    ObjectNode spec = (ObjectNode) yaml(SPEC);
    ScriptRollback.of(chosen, running, this).apply(chosen, spec, 2);
    return yaml(spec.toString());
  }

  private static Revision revision(String script) {
    return Revision.of(
            PlainJson.SHARED.convertValue(yaml(SPEC), FlinkDeploymentSpec.class), Defaults.NONE)
        .withContents(script, new Contents(script, Map.of()));
  }

  @Override
  public Optional<ConfigMapData> configMap(String name) {
    return Optional.of(new ConfigMapData(Map.of("a", inConfigMap), ""));
  }

  @Override
  public Optional<String> secretDigest(String name) {
    return Optional.empty();
  }
}
