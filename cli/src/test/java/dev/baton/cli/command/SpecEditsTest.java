package dev.baton.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.Invocation;
import dev.baton.cli.manifest.Difference;
import org.junit.jupiter.api.Test;

class SpecEditsTest {
  @Test
  void aRollbackRestoresTheProgramAndNothingThatCouldDropState() {
    JsonNode old =
        yaml(
            "{image: a, restartNonce: 1, job: {args: [x], upgradeMode: stateless, savepointRedeployNonce: 1}, flinkConfiguration: {a: {b: 1}, kubernetes.operator.x: old}}");
    ObjectNode spec =
        (ObjectNode)
            yaml(
                "{image: b, podTemplate: {}, restartNonce: 2, job: {entryClass: C, upgradeMode: savepoint, savepointRedeployNonce: 2}, flinkConfiguration: {c: 2, kubernetes.operator.x: new}}");

    Rollback.restore(old, spec);

    assertThat(spec)
        .isEqualTo(
            yaml(
                "{image: a, restartNonce: 2, job: {args: [x], upgradeMode: savepoint, savepointRedeployNonce: 2}, flinkConfiguration: {a.b: 1, kubernetes.operator.x: new}}"));
  }

  @Test
  void applyKeepsWhatACommandSetAndDropsWhatTheFileNoLongerHas() {
    assertThat(
            Difference.applied(
                yaml("{job: {args: [a], parallelism: 2}}"),
                yaml("{job: {args: [a], parallelism: 2, state: suspended}}"),
                yaml("{job: {args: [b]}}")))
        .isEqualTo(yaml("{job: {args: [b], state: suspended}}"));
  }

  @Test
  void aPlanShowsNoSecret() {
    assertThat(
            Difference.between(
                yaml("{image: a, flinkConfiguration: {s3.secret-key: one}}"),
                yaml(
                    "{image: b, flinkConfiguration: {s3.secret-key: two, url: 'x://me:pw@host'}}")))
        .containsExactly(
            new Difference("spec.image", "\"a\"", "\"b\""),
            new Difference("spec.flinkConfiguration[s3.secret-key]", "(hidden)", "(hidden)"),
            new Difference("spec.flinkConfiguration.url", null, "(hidden)"));
  }

  private static JsonNode yaml(String text) {
    return new Invocation(0, text, "").documents().get(0);
  }
}
