package dev.baton.operator.render;

import static dev.baton.operator.render.Samples.OWNER;
import static dev.baton.operator.render.Samples.YAML;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.status.Sweep;
import dev.baton.api.validation.Findings;
import dev.baton.api.validation.Validator;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** All that Baton makes of one revision in one namespace. */
record Rendering(Revision revision, NamespaceView namespace) {

  /** The minimal spec with these top-level fields in place of its own. */
  static Rendering of(String fields) {
    return of(yaml(fields));
  }

  static Rendering of(ObjectNode fields) {
    ObjectNode spec = yaml(Samples.resource("minimal.spec.yaml")).setAll(fields);
    return new Rendering(
        Revision.of(YAML.convertValue(spec, FlinkDeploymentSpec.class), Defaults.NONE),
        NamespaceView.UNKNOWN);
  }

  static ObjectNode yaml(String text) {
    return YAML.unmarshal("---\n" + text, ObjectNode.class);
  }

  Rendering in(NamespaceView other) {
    return new Rendering(revision, other);
  }

  Findings findings() {
    return Validator.validate(OWNER.name(), revision.spec(), Defaults.NONE);
  }

  PodTemplateSpec jobManager() {
    return cluster().jobManager(true).getSpec().getTemplate();
  }

  PodTemplateSpec taskManager() {
    return cluster().taskManager(true, null, 0).getSpec().getTemplate();
  }

  PodTemplateSpec submitter() {
    return new SubmitterManifests(placement(), 1, "job").job(namespace).getSpec().getTemplate();
  }

  PodTemplateSpec sweeper() {
    Sweep sweep =
        new Sweep(1, "", Instant.EPOCH, 0, 1, List.of(), List.of(), null, List.of(), false);
    Job job = new SweeperManifests(placement(), sweep).job(namespace);
    return job.getSpec().getTemplate();
  }

  List<PodTemplateSpec> pods() {
    return List.of(jobManager(), taskManager(), submitter(), sweeper());
  }

  Map<String, String> files() {
    return placement().configMap().getData();
  }

  /** The pods and the REST Service, without the revision's id, which any option changes. */
  JsonNode objects() {
    Map<String, Object> objects =
        Map.of(
            "jobmanager", jobManager(),
            "taskmanager", taskManager(),
            "rest", new UnversionedManifests(OWNER, revision).restService(cluster().restService()));
    return yaml(YAML.asJson(objects).replace(revision.id(), "id"));
  }

  private ClusterManifests cluster() {
    return new ClusterManifests(placement(), namespace);
  }

  private Placement placement() {
    return new Placement(OWNER, revision, 1, true, false, null);
  }
}
