package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Role;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A FlinkApplication of the Lyft operator. */
final class LyftRules {
  /** What that operator overwrote, and what only Flink before 1.10 read. */
  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile(
          "taskmanager\\.numberOfTaskSlots|(jobmanager|taskmanager)\\.(heap\\.(size|mb)|memory\\.process\\.size)|(jobmanager\\.rpc|jobmanager\\.web|rest|blob\\.server|query\\.server|metrics\\.internal\\.query-service)\\.port|web\\.upload\\.dir");

  /** As Flink's REST API splits a line of arguments. */
  private static final Pattern ARGUMENT = Pattern.compile("[^\"'\\s]\\S*|\".+?\"|'.+?'");

  private static final Map<Role, String> DEFAULT_RESOURCES =
      Map.of(
          Role.JOB_MANAGER,
              "{\"requests\": {\"cpu\": 4, \"memory\": \"3072Mi\"}, \"limits\": {\"cpu\": 4, \"memory\": \"3072Mi\"}}",
          Role.TASK_MANAGER,
              "{\"requests\": {\"cpu\": 2, \"memory\": \"1024Mi\"}, \"limits\": {\"cpu\": 2, \"memory\": \"1024Mi\"}}");

  private LyftRules() {}

  static void apply(Draft draft, JsonNode metadata) {
    String name = metadata.path("name").asText();
    draft.carry("/image", "/image");
    draft.set("/imagePullPolicy", draft.take("/imagePullPolicy").asText("IfNotPresent"));
    draft.set("/serviceAccount", draft.take("/serviceAccountName").asText("default"));
    draft.set("/mode", "standalone");
    draft.note(
        "The Service " + name + " becomes " + name + "-rest. For an Ingress, add spec.ingress.");
    program(draft);
    draft.carryOptions("/flinkConfig", WITHOUT_EFFECT.asMatchPredicate());
    draft
        .options()
        .put(OptionKeys.SLOTS, Integer.toString(draft.number("/taskManagerConfig/taskSlots", 16)));
    new TreeMap<>(
            Map.of(
                "/rpcPort",
                "jobmanager.rpc.port",
                "/queryPort",
                "query.server.port",
                "/blobPort",
                "blob.server.port",
                "/uiPort",
                "rest.port",
                "/metricsQueryPort",
                "metrics.internal.query-service.port"))
        .forEach(draft::carryOption);
    state(draft);
    draft.carry("/jobManagerConfig/replicas", "/jobManager/replicas");
    List.of("labels", "annotations")
        .forEach(
            field ->
                draft.set(
                    "/podTemplate/metadata/" + field, metadata.path(field).<JsonNode>deepCopy()));
    List.of("imagePullSecrets", "securityContext", "volumes")
        .forEach(field -> draft.carry("/" + field, "/podTemplate/spec/" + field));
    if (draft.take("/volumeMounts") instanceof ArrayNode mounts) {
      draft.mainContainer("/podTemplate").set("volumeMounts", mounts);
    }
    for (Role role : Role.values()) {
      process(draft, role, name);
    }
  }

  private static void program(Draft draft) {
    JsonNode uploads = draft.peek("/flinkConfig/web.upload.dir");
    String jar = draft.take("/jarName").asText("");
    if (!jar.isEmpty()) {
      draft.set(
          "/job/jarURI",
          "local://"
              + uploads.asText("/opt/flink").replaceFirst("/+$", "")
              + "/flink-web-upload/"
              + jar);
      if (uploads.isMissingNode()) {
        draft.note(
            "spec.job.jarURI assumes that the image sets web.upload.dir to /opt/flink. Check it.");
      }
    }
    draft.carry("/entryClass", "/job/entryClass");
    ARGUMENT
        .matcher(draft.take("/programArgs").asText(""))
        .results()
        .forEach(
            argument ->
                draft.spec().withArray("/job/args").add(argument.group().replaceAll("[\"']", "")));
    draft.carry("/parallelism", "/job/parallelism");
    if (draft.peek("/deploymentMode").asText().equals("Dual")) {
      draft.take("/deploymentMode");
    }
  }

  private static void state(Draft draft) {
    draft.carry("/allowNonRestoredState", "/job/allowNonRestoredState");
    draft.carry("/savepointInfo/savepointLocation", "/job/initialSavepointPath");
    draft.carry("/savepointPath", "/job/initialSavepointPath");
    StateModes.dropDefaultOfNoRestart(draft);
    if (draft.take("/savepointDisabled").asBoolean()) {
      draft.set("/job/upgradeMode", "stateless");
    } else {
      StateModes.keepState(draft, "savepoint");
      draft.set("/job/maxStateAge", draft.number("/maxCheckpointRestoreAgeSeconds", 3600) + " s");
    }
    if (draft.take("/deleteMode").asText("Savepoint").equals("Savepoint")) {
      if (draft.option(OptionKeys.SAVEPOINT_DIRECTORY).isPresent()) {
        draft.options().put(OptionKeys.SAVEPOINT_ON_DELETION, "true");
      } else {
        draft.note(
            "spec.deleteMode is not carried: a savepoint on deletion needs "
                + OptionKeys.SAVEPOINT_DIRECTORY
                + ".");
      }
    }
  }

  private static void process(Draft draft, Role role, String name) {
    String from = "/" + role.field() + "Config";
    String template = "/" + role.field() + "/podTemplate";
    ObjectNode resources =
        Sizing.resources(
            draft.take(from + "/resources"), Objects.requireNonNull(DEFAULT_RESOURCES.get(role)));
    long request =
        Sizing.amount(resources, "requests", "memory")
            .or(() -> Sizing.amount(resources, "limits", "memory"))
            .orElse(BigDecimal.ZERO)
            .longValue();
    Sizing.carry(
        draft,
        role,
        resources,
        (long) (request * (1 - draft.take(from + "/systemMemoryFraction").asDouble(0.2))));
    List.of("nodeSelector", "tolerations", "affinity")
        .forEach(field -> draft.carry(from + "/" + field, template + "/spec/" + field));

    ObjectNode main = draft.mainContainer(template);
    ArrayNode variables = main.putArray("env");
    variables.addObject().put("name", "APP_NAME").put("value", name);
    variables
        .addObject()
        .put("name", "FLINK_DEPLOYMENT_TYPE")
        .put("value", role.field().toLowerCase(Locale.ROOT));
    variables
        .addObject()
        .put("name", "HOST_NAME")
        .withObject("/valueFrom/fieldRef")
        .put("fieldPath", "metadata.name");
    variables
        .addObject()
        .put("name", "HOST_IP")
        .withObject("/valueFrom/fieldRef")
        .put("fieldPath", "status.podIP");
    for (JsonNode own : draft.take(from + "/envConfig/env")) {
      variables.removeIf(given -> given.path("name").equals(own.path("name")));
      variables.add(own);
    }
    if (draft.take(from + "/envConfig/envFrom") instanceof ArrayNode sources) {
      main.set("envFrom", sources);
    }
  }
}
