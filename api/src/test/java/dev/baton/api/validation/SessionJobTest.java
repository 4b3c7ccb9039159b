package dev.baton.api.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.Specs;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.SessionJobSpecs;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class SessionJobTest {

  private static final String SESSION =
      "{image: flink, flinkVersion: v2_2, jobManager: {resource: {memory: 1g}}, taskManager: {replicas: 9, resource: {memory: 2g}},"
          + " flinkConfiguration: {taskmanager.numberOfTaskSlots: 2, state.checkpoints.dir: 's3://a/b'}}";

  private static FlinkSessionJobSpec job(String fields) {
    return new KubernetesSerialization()
        .convertValue(
            Specs.yaml("{deploymentName: session, " + fields + "}"), FlinkSessionJobSpec.class);
  }

  private static Findings validate(FlinkSessionJobSpec job, FlinkDeploymentSpec session) {
    return Validator.validateSessionJob("1st.job", job, session, Defaults.NONE);
  }

  @Test
  void theSessionsDirectoriesCountOnceItIsKnown() {
    FlinkSessionJobSpec job = job("job: {jarURI: 'http://jars/job.jar', upgradeMode: savepoint}");

    assertThat(validate(job, null).errors()).isEmpty();
    assertThat(validate(job, Specs.read(Specs.yaml(SESSION))).errors())
        .singleElement()
        .asString()
        .contains("needs a savepoint directory");
  }

  @Test
  void aJobNeitherChangesItsClusterNorTakesItsParallelismFromIt() {
    FlinkSessionJobSpec job =
        job(
            "job: {jarURI: /job.jar, parallelism: 3}, flinkConfiguration: {taskmanager.numberOfTaskSlots: 7}");

    EffectiveSpec whole =
        EffectiveSpec.of(
            SessionJobSpecs.combine(Specs.read(Specs.yaml(SESSION)), job.own()), Defaults.NONE);

    assertThat(whole.parallelism()).isEqualTo(3);
    assertThat(whole.slotsPerTaskManager()).isEqualTo(2);
    assertThat(validate(job, null).warnings())
        .singleElement()
        .asString()
        .contains("numberOfTaskSlots", "shares its cluster");
  }
}
