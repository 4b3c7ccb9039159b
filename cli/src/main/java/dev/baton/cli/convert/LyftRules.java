package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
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
import java.util.stream.Stream;

/** Converts a FlinkApplication of the Lyft operator. */
final class LyftRules {
  /** The options that the Lyft operator overwrote, and those that only Flink before 1.10 read. */
  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile(
          "taskmanager\\.numberOfTaskSlots|(jobmanager|taskmanager)\\.(heap\\.(size|mb)|memory\\.process\\.size)|(jobmanager\\.rpc|jobmanager\\.web|rest|blob\\.server|query\\.server|metrics\\.internal\\.query-service)\\.port|web\\.upload\\.dir");

  /** Matches one argument, as Flink's REST API splits a line of them. */
  private static final Pattern ARGUMENT = Pattern.compile("[^\"'\\s]\\S*|\".+?\"|'.+?'");

  private static final Map<Role, String> DEFAULT_RESOURCES =
      Map.of(
          Role.JOB_MANAGER,
              "{\"requests\": {\"cpu\": 4, \"memory\": \"3072Mi\"}, \"limits\": {\"cpu\": 4, \"memory\": \"3072Mi\"}}",
          Role.TASK_MANAGER,
              "{\"requests\": {\"cpu\": 2, \"memory\": \"1024Mi\"}, \"limits\": {\"cpu\": 2, \"memory\": \"1024Mi\"}}");

  private static final String ROLE_LABEL = "flink-deployment-type";

  private LyftRules() {}

  static void apply(ConversionDraft draft, JsonNode metadata) {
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
    LyftOptions.expand(
        draft,
        Stream.of(Role.values())
            .map(
                role ->
                    new Variables(
                        variables(draft, role, name),
                        draft.peek("/" + role.field() + "Config/envConfig/envFrom")))
            .toList());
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
    draft.set("/podTemplate/metadata/labels/flink-app", name);
    // The submitter would otherwise inherit the JobManager's label.
    draft.set("/submitter/podTemplate/metadata/labels/" + ROLE_LABEL, "submitter");
    draft.note(
        "The pods keep the labels flink-app and "
            + ROLE_LABEL
            + ". They lose pod-deployment-selector, and the variables FLINK_PROPERTIES and OPERATOR_FLINK_CONFIG.");
    draft.noteEntryPoint();
  }

  private static void program(ConversionDraft draft) {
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

  private static void state(ConversionDraft draft) {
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
    String deleteMode = draft.take("/deleteMode").asText("Savepoint");
    if (deleteMode.equals("None")) {
      draft.note("spec.deleteMode is not carried: deleting the resource cancels the job.");
    } else if (deleteMode.equals("Savepoint")) {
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

  private static void process(ConversionDraft draft, Role role, String name) {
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

    draft.set(template + "/metadata/labels/" + ROLE_LABEL, role.field().toLowerCase(Locale.ROOT));
    ObjectNode main = draft.mainContainer(template);
    main.set("env", variables(draft, role, name));
    draft.take(from + "/envConfig/env");
    if (draft.take(from + "/envConfig/envFrom") instanceof ArrayNode sources) {
      main.set("envFrom", sources);
    }
  }

  /** Returns the environment variables that the Lyft operator set, and then the role's own. */
  private static ArrayNode variables(ConversionDraft draft, Role role, String name) {
    ArrayNode variables = JsonNodeFactory.instance.arrayNode();
    variables.addObject().put("name", "AWS_METADATA_SERVICE_TIMEOUT").put("value", "5");
    variables.addObject().put("name", "AWS_METADATA_SERVICE_NUM_ATTEMPTS").put("value", "20");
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
    for (JsonNode own : draft.peek("/" + role.field() + "Config/envConfig/env")) {
      variables.removeIf(given -> given.path("name").equals(own.path("name")));
      variables.add(own);
    }
    return variables;
  }
}
