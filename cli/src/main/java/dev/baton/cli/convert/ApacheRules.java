package dev.baton.cli.convert;

import dev.baton.api.config.OptionKeys;
import dev.baton.cli.manifest.Schema;
import java.util.Map;

/** Baton's spec is a superset of the Apache operator's, so only the defaults need care. */
final class ApacheRules {
  private ApacheRules() {}

  static void apply(Draft draft, String kind) {
    draft.carryOptions(
        "/flinkConfiguration",
        option -> option.matches("(kubernetes\\.operator\\.)?job\\.autoscaler\\..*"));
    if (!draft.take("/job/autoscalerResetNonce").isMissingNode()) {
      draft.note("spec.job.autoscalerResetNonce is not carried: Baton has no autoscaler.");
    }
    // It is the default, and naming it draws a warning.
    if (draft.peek("/mode").asText().equals("native")) {
      draft.take("/mode");
    }
    draft
        .peek("")
        .propertyStream()
        .map(Map.Entry::getKey)
        .toList()
        .forEach(field -> draft.carry("/" + field, "/" + field));
    Schema.of(kind)
        .orElseThrow()
        .prune(draft.spec())
        .forEach(field -> draft.note(field + " is not carried: Baton has no such field."));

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
    if (draft.option(OptionKeys.RESTART_FAILED).isEmpty()) {
      StateModes.dropDefaultOfNoRestart(draft);
    }
    StateModes.dropDefaultOfNoRollback(draft);
    draft.keepDefault(OptionKeys.DISPOSE_ON_DELETE, "false");
    if (kind.equals("FlinkDeployment")) {
      draft.keepDefault(OptionKeys.SHUTDOWN_TTL, "1 d");
    }
  }
}
