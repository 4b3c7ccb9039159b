package dev.baton.operator.observe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.config.Defaults;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.decide.Decider;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodViews;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.spec.SpecReading;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.reconcile.LenientReading;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens what Baton stored at commit 2211359, as OperatorUpgradeIT read it from the API server. */
class StoredResourcesTest {
  private static final KubernetesSerialization READING = LenientReading.serialization();
  private static final List<JsonNode> RESOURCES = items("resources.yaml");
  private static final List<ControllerRevision> RECORDS =
      items("revisions.yaml").stream()
          .map(item -> READING.convertValue(item, ControllerRevision.class))
          .toList();

  @Test
  void everyFieldOfEveryResourceIsRead() {
    assertThat(RESOURCES).hasSize(7);
    for (JsonNode stored : RESOURCES) {
      assertThat(fields(READING.convertValue(open(stored), JsonNode.class)))
          .containsAllEntriesOf(fields(stored));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"running", "recreated", "suspended", "session", "tenant"})
  void theSpecStillMeansTheRevisionOnRecord(String name) {
    SpecReading reading = read(resource(name));

    assertThat(reading.invalid()).isNull();
    assertThat(reading.revision().id()).isEqualTo(onRecord(name).id());
    assertThat(Revision.of(onRecord(name).spec(), onRecord(name).defaults()).id())
        .isEqualTo(onRecord(name).id());
  }

  @ParameterizedTest
  @ValueSource(strings = {"running", "recreated", "suspended", "session", "tenant"})
  void nothingIsStoppedOrStarted(String name) {
    FlinkResource resource = resource(name);
    FlinkDeploymentStatus stored = resource.statusOrNew();
    SpecReading reading = read(resource);
    Revisions revisions = new Revisions();
    revisions.refresh(
        new OwnObjects(resource.getMetadata().getUid(), List.of(), List.of(), List.of(), RECORDS),
        reading.revision(),
        Revisions.inUse(stored),
        null);
    Intent intent = reading.intent(resource, stored, revisions);
    Instant later =
        Instant.parse(resource.getMetadata().getCreationTimestamp()).plus(Duration.ofDays(30));

    Decision decision = Decider.decide(intent, stored, asDescribedBy(stored, revisions), later);

    assertThat(decision.actions()).isEmpty();
    assertThat(decision.notices()).isEmpty();
    assertThat(decision.status().candidate()).isNull();
    assertThat(decision.status().current()).isEqualTo(stored.current());
    assertThat(decision.status().clusters()).isEqualTo(stored.clusters());
    assertThat(decision.status().conditions()).isEqualTo(stored.conditions());
  }

  /** The pods and the job that the status speaks of, all in good health. */
  private static Observation asDescribedBy(FlinkDeploymentStatus status, Revisions revisions) {
    Run run = status.current();
    Map<Integer, ClusterView> clusters = new HashMap<>();
    SessionRole sessionRole =
        run == null ? new SessionRole.SessionCluster(List.of()) : SessionRole.NONE;
    for (Cluster cluster : status.clusters()) {
      String process =
          run == null
              ? status.session().open().get(0).jobManagerProcess()
              : run.launch().jobManagerProcess();
      List<PodView> pods =
          List.of(
              PodViews.running("jm", PodView.Role.JOB_MANAGER, process),
              PodViews.running("tm", PodView.Role.TASK_MANAGER, "tm/0"));
      FlinkView flink = run == null ? new FlinkView.Overview(2, 2, 0, null) : running(run);
      SessionClusterRef host = cluster.host();
      if (host == null) {
        clusters.put(cluster.number(), new ClusterView(pods, flink, false, null, null));
      } else {
        sessionRole = new SessionRole.SessionJob(host, List.of(host), "");
        clusters.put(
            cluster.number(),
            new ClusterView(List.of(), flink, false, null, new ClusterView.HostView(pods, false)));
      }
    }
    return new Observation(
        clusters,
        Map.of(),
        revisions.views(status),
        Observation.Leftovers.NONE,
        status.sequence(),
        false,
        sessionRole,
        run == null ? null : SnapshotsView.EMPTY);
  }

  private static FlinkView running(Run run) {
    return new FlinkView.KnownJob(
        run.attempt().jobId(),
        "RUNNING",
        true,
        run.progress().checkpointId(),
        false,
        null,
        null,
        null,
        null,
        FlinkView.JobDetails.NONE);
  }

  private static SpecReading read(FlinkResource resource) {
    return resource instanceof FlinkSessionJob job
        ? SpecReading.of(job, onRecord("session"), onRecord("session"), Defaults.NONE)
        : SpecReading.of((FlinkDeployment) resource, Defaults.NONE);
  }

  private static Revision onRecord(String name) {
    return RECORDS.stream()
        .filter(record -> record.hasOwnerReferenceFor(resource(name)))
        .findFirst()
        .flatMap(RevisionRecords::read)
        .orElseThrow();
  }

  private static FlinkResource resource(String name) {
    return RESOURCES.stream()
        .filter(stored -> stored.at("/metadata/name").asText().equals(name))
        .map(stored -> (FlinkResource) open(stored))
        .findFirst()
        .orElseThrow();
  }

  private static HasMetadata open(JsonNode stored) {
    return switch (stored.path("kind").asText()) {
      case "FlinkDeployment" -> READING.convertValue(stored, FlinkDeployment.class);
      case "FlinkSessionJob" -> READING.convertValue(stored, FlinkSessionJob.class);
      default -> READING.convertValue(stored, FlinkStateSnapshot.class);
    };
  }

  /** Each value by its JSON pointer. */
  private static Map<String, String> fields(JsonNode node) {
    Map<String, String> fields = new HashMap<>();
    addFields(node, "", fields);
    return fields;
  }

  private static void addFields(JsonNode node, String path, Map<String, String> fields) {
    if (node.isValueNode()) {
      fields.put(path, node.asText());
    } else if (node.isObject()) {
      node.properties()
          .forEach(each -> addFields(each.getValue(), path + "/" + each.getKey(), fields));
    } else {
      for (int index = 0; index < node.size(); index++) {
        addFields(node.get(index), path + "/" + index, fields);
      }
    }
  }

  private static List<JsonNode> items(String file) {
    return READING
        .unmarshal(
            StoredResourcesTest.class.getResourceAsStream("/stored-2211359/" + file),
            JsonNode.class)
        .path("items")
        .valueStream()
        .toList();
  }
}
