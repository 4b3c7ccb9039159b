package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.cli.convert.OldKind;
import dev.baton.cli.terminal.CommandFailure;

/** The checks that keep a migration from losing the old job's state. They change nothing. */
record StopChecks(OldResource old, MigrationRequest request) {
  /**
   * Looks in the new spec, which includes the Apache operator's defaults, since these may name the
   * directory.
   */
  void checkSavepointDirectory(JsonNode resource, JsonNode spec) {
    if ((old.oldKind() == OldKind.APACHE || old.oldKind() == OldKind.APACHE_BLUE_GREEN)
        && stateful(spec)
        && old.job().stopState(resource) instanceof OldJob.Running
        && FlinkOptions.of(spec.get("flinkConfiguration"))
            .get(OptionKeys.SAVEPOINT_DIRECTORY)
            .isEmpty()) {
      throw new CommandFailure(
          old.title()
              + " cannot be stopped safely: its spec names no savepoint directory; set "
              + OptionKeys.SAVEPOINT_DIRECTORY
              + " there first");
    }
  }

  /** Fails if stopping the job could lose its state, or if it has stopped without a savepoint. */
  void checkStateIsKept(ObjectNode resource, boolean stateful) {
    OldJob.StopState stopState = old.job().stopState(resource);
    if (stopState instanceof OldJob.Running) {
      old.job()
          .whyUnsafeToStop(resource, stateful)
          .ifPresent(
              why -> {
                throw new CommandFailure(old.title() + " cannot be stopped safely: " + why);
              });
      if (old.oldKind() == OldKind.LYFT && !request.deleteOld() && !request.dryRun()) {
        throw new CommandFailure(
            "the Lyft operator stops a job only when its resource is deleted; allow that with --delete-old");
      }
    } else if (stopState instanceof OldJob.Stopped stopped
        && stopped.savepoint() == null
        && stateful) {
      throw new CommandFailure(
          old.title()
              + " has stopped without a final savepoint; start it again there, and migrate it while it runs");
    }
  }

  /** Whether the job of this spec, which is Baton's, has state to take over. */
  static boolean stateful(JsonNode spec) {
    FlinkOptions options = FlinkOptions.of(spec.get("flinkConfiguration"));
    boolean directory =
        options
            .get(OptionKeys.SAVEPOINT_DIRECTORY)
            .or(() -> options.get(OptionKeys.CHECKPOINT_DIRECTORY))
            .isPresent();
    // A session job may have its directories from its session.
    return !spec.at("/job/upgradeMode")
        .asText(directory || spec.has("deploymentName") ? "savepoint" : "stateless")
        .equals("stateless");
  }
}
