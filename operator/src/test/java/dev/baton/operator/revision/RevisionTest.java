package dev.baton.operator.revision;

import static dev.baton.operator.revision.Specs.YAML;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.Defaults;
import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.Spellings;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RevisionTest {
  /** If this fails, upgrading Baton would restart running jobs. Fix the code, never the ids. */
  @Test
  void idsNeverChange() {
    assertThat(Specs.with("{}").id()).isEqualTo("d51174c067");
    assertThat(Revision.of(Specs.pinned(), Defaults.NONE).id()).isEqualTo("7bd0564c8e");
  }

  /** Learning that an option has a newer name would change the id of every spec that uses it. */
  @Test
  void theRenamedOptionsThatIdsRestOnNeverChange() {
    String renames =
        OptionCatalog.names().stream()
            .filter(name -> !name.equals(Spellings.newest(name)))
            .map(name -> name + ">" + Spellings.newest(name))
            .sorted()
            .collect(Collectors.joining(" "));
    assertThat(renames.hashCode()).isEqualTo(-292590151);
  }

  @Test
  void defaultsDoNotCount() {
    Defaults defaults =
        YAML.unmarshal(
            """
            serviceAccount: flink
            flinkConfiguration: {taskmanager.numberOfTaskSlots: 4}
            podTemplate: {spec: {priorityClassName: streaming}}
            """,
            Defaults.class);
    Revision plain = Specs.with("{}");
    assertThat(Revision.of(plain.spec(), defaults).id()).isEqualTo(plain.id());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          flinkConfiguration: {a.b: "1", c: "true"} | flinkConfiguration: {c: true, a: {b: 1}}
          flinkConfiguration: {a: [x, z]} | flinkConfiguration: {a: x;z}
          flinkConfiguration: {state.checkpoints.dir: /c} | flinkConfiguration: {execution.checkpointing.dir: /c}
          flinkConfiguration: {taskmanager.memory.managed.size: 1Gi} | flinkConfiguration: {taskmanager.memory.managed.size: 1024 MB}
          flinkConfiguration: {kubernetes.jobmanager.cpu: 500m} | flinkConfiguration: {kubernetes.jobmanager.cpu.amount: 0.5}
          flinkConfiguration: {kubernetes.jobmanager.cpu.limit-factor: "2.0"} | flinkConfiguration: {kubernetes.jobmanager.cpu.limit-factor: 2}
          flinkConfiguration: {kubernetes.operator.job.restart.failed: true, job.autoscaler.enabled: true} | {}
          flinkConfiguration: {kubernetes.operator.pod-template.merge-arrays-by-name: true} | {}
          flinkConfiguration: {taskmanager.memory.process.size: 8g} | {}
          taskManager: {resource: {memory: 2048m}} | {}
          taskManager: {resource: {memory: 2Gi}} | taskManager: {resource: {memory: 2 GB}}
          taskManager: {resource: {cpu: 0.5}} | taskManager: {resource: {cpu: 500m}}
          taskManager: {resource: {cpu: 1.0}} | taskManager: {resource: {cpu: "1"}}
          {taskManager: {replicas: 2}, job: {parallelism: 3}} | {taskManager: {replicas: 2}, job: {parallelism: 9}}
          {job: {parallelism: 3}, flinkConfiguration: {parallelism.default: 5}} | job: {parallelism: 3}
          {jobManager: {replicas: 1}, job: {args: [], parallelism: 0}, imagePullPolicy: "", flinkConfigurationFrom: []} | {}
          job: {jarURI: /job.jar} | job: {jarURI: "file:///job.jar"}
          podTemplate: {apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {volumes: [], nodeName: null}} | {}
          podTemplate: {spec: {nodeName: a, hostIPC: true}} | podTemplate: {spec: {hostIPC: true, nodeName: a}}
          podTemplate: {spec: {nodeName: a}} | {jobManager: {podTemplate: {spec: {nodeName: a}}}, taskManager: {podTemplate: {spec: {nodeName: a}}}}
          podTemplate: {spec: {containers: [{resources: {limits: {cpu: 0.5, memory: 1Gi}}}]}} | podTemplate: {spec: {containers: [{resources: {limits: {cpu: 500m, memory: 1024Mi}}}]}}
          flinkConfigurationFrom: [{option: a, secretKeyRef: {name: s, key: k}}, {option: b}] | flinkConfigurationFrom: [{option: b}, {option: a, secretKeyRef: {name: s, key: k}}]
          """)
  void manifestsThatMeanTheSameShareAnId(String one, String other) {
    assertThat(Specs.with(one).changedFields(Specs.with(other))).isEmpty();
    assertThat(Specs.with(one).id()).isEqualTo(Specs.with(other).id());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          job: {args: [a, b]} | job: {args: [ab]} | spec.job.args
          job: {args: [a, b]} | job: {args: [b, a]} | spec.job.args
          job: {args: [""]} | {} | spec.job.args
          flinkConfiguration: {a: ""} | {} | spec.flinkConfiguration
          flinkConfiguration: {size: 1g} | flinkConfiguration: {size: 1024m} | spec.flinkConfiguration
          flinkConfiguration: {parallelism.default: 2} | {} | spec.flinkConfiguration
          podTemplate: {spec: {volumes: [{emptyDir: {}}]}} | podTemplate: {spec: {volumes: [{}]}} | spec.podTemplate
          podTemplate: {metadata: {annotations: {a: "1.0"}}} | podTemplate: {metadata: {annotations: {a: "1"}}} | spec.podTemplate
          {image: other, job: {parallelism: 2}} | {} | spec.image spec.job.parallelism
          """)
  void differencesAreSeenAndNamed(String one, String other, String fields) {
    assertThat(Specs.with(one).id()).isNotEqualTo(Specs.with(other).id());
    assertThat(Specs.with(one).changedFields(Specs.with(other))).containsExactly(fields.split(" "));
  }

  @Test
  void howListsMergeCountsWhereItChangesThePod() {
    String spec =
        """
        flinkConfiguration: {kubernetes.operator.pod-template.merge-arrays-by-name: %s}
        podTemplate: {spec: {containers: [{name: a, image: %s}]}}
        jobManager: {podTemplate: {spec: {containers: [{name: b, image: b}]}}}
        taskManager: {podTemplate: {spec: {containers: [{name: b, image: b}]}}}
        """;
    assertThat(
            Specs.with(spec.formatted(true, "a"))
                .changedFields(Specs.with(spec.formatted(false, "a"))))
        .containsExactly("spec.flinkConfiguration");
    // By position the common container is hidden, but the operator's defaults may merge by name.
    assertThat(
            Specs.with(spec.formatted("null", "a"))
                .changedFields(Specs.with(spec.formatted("null", "c"))))
        .containsExactly("spec.podTemplate");
  }
}
