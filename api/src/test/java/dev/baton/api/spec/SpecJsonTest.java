package dev.baton.api.spec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.Specs;
import org.junit.jupiter.api.Test;

class SpecJsonTest {
  @Test
  void aSpecIsWrittenAsItWasRead() {
    ObjectNode tree =
        Specs.tree(
            "job: {upgradeMode: last-state, state: suspended, restartPolicy: Never, lostNodePolicy: Wait}",
            "upgrade: {strategy: Recreate}",
            "taskManager: {resource: {cpu: 500m}}");
    assertThat(Specs.JSON.<JsonNode>valueToTree(Specs.read(tree))).isEqualTo(tree);
  }

  @Test
  void whatANewerCrdAddsIsReadCautiously() {
    JobSpec job =
        Specs.spec(
                "newField: 1",
                "job: {newField: 1, upgradeMode: new, restartPolicy: new, lostNodePolicy: new}")
            .job();
    assertThat(job.upgradeMode()).isEqualTo(UpgradeMode.SAVEPOINT);
    assertThat(job.restartPolicy()).isEqualTo(RestartPolicy.NEVER);
    assertThat(job.lostNodePolicy()).isEqualTo(LostNodePolicy.WAIT);
  }
}
