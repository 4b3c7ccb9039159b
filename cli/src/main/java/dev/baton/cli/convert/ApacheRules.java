package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.baton.api.config.AutoscalerOption;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionMaps;
import dev.baton.api.config.PodOptions;
import dev.baton.api.config.PodTemplates;
import java.util.List;

/**
 * Converts the Apache operator's spec. Baton's is a superset of it, so mainly the defaults differ.
 */
final class ApacheRules {
  private ApacheRules() {}

  static void apply(ConversionDraft draft, String kind) {
    draft.carryOptions(
        "/flinkConfiguration",
        option ->
            AutoscalerOption.nameIn(option).isPresent() && AutoscalerOption.find(option).isEmpty());
    // Native is the default mode, and naming it draws a warning.
    if (draft.peek("/mode").asText().equals("native")) {
      draft.take("/mode");
    }
    if (draft.peek("/mode").asText().equals("standalone")) {
      // In this mode the program's arguments were those of the JobManager's container.
      Variables variables = jobManagersVariables(draft);
      List.of("/job/entryClass", "/job/initialSavepointPath", "/job/args")
          .forEach(field -> variables.expand(draft, field));
    }
    draft.carryTheRest(kind);

    if (!draft.spec().has("job")) {
      draft.keepDefault(OptionKeys.BLOCK_ON_SESSION_JOBS, "true");
      return;
    }
    if (!draft.spec().path("job").hasNonNull("upgradeMode")) {
      draft.dropDefault(
          "every change restarts the job empty",
          "keeps its state",
          "spec.job.upgradeMode to stateless");
    }
    if (draft.spec().at("/job/upgradeMode").asText().equals("last-state")) {
      keepCheckpointInterval(draft, kind);
    }
    if (draft.option(OptionKeys.RESTART_FAILED).isEmpty()) {
      StateModes.dropDefaultOfNoRestart(draft);
    }
    StateModes.dropDefaultOfNoRollback(draft);
    draft.keepDefault(OptionKeys.DISPOSE_ON_DELETE, "false");
    if (kind.equals("FlinkDeployment")) {
      draft.keepDefault(OptionKeys.SHUTDOWN_TTL, "1 d");
    }
  }

  /**
   * A session job gets only a note, since an interval written into it would override that of its
   * session.
   */
  private static void keepCheckpointInterval(ConversionDraft draft, String kind) {
    if (kind.equals("FlinkDeployment")) {
      draft.keepDefault(OptionKeys.CHECKPOINT_INTERVAL, "5 min");
    } else if (draft.option(OptionKeys.CHECKPOINT_INTERVAL).isEmpty()) {
      draft.note(
          "Unless its session sets "
              + OptionKeys.CHECKPOINT_INTERVAL
              + ", set that to 5 min, as it was by default under last-state.");
    }
  }

  private static Variables jobManagersVariables(ConversionDraft draft) {
    ArrayNode env = JsonNodeFactory.instance.arrayNode();
    ArrayNode envFrom = env.arrayNode();
    for (String template : List.of("/podTemplate", "/jobManager/podTemplate")) {
      for (JsonNode container : draft.peek(template + "/spec/containers")) {
        if (container.path("name").asText().equals(PodTemplates.MAIN_CONTAINER)) {
          container.path("env").forEach(env::add);
          container.path("envFrom").forEach(envFrom::add);
        }
      }
    }
    FlinkOptions options = FlinkOptions.of(draft.spec().get("flinkConfiguration"));
    OptionMaps.under(options, "containerized.master.env.")
        .forEach((name, value) -> env.addObject().put("name", name).put("value", value));
    OptionMaps.listOfMaps(options, PodOptions.SECRET_VARIABLES)
        .forEach(secret -> env.addObject().put("name", secret.get("env")).putObject("valueFrom"));
    return new Variables(env, envFrom);
  }
}
