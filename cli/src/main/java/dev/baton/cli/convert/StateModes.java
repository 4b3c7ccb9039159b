package dev.baton.cli.convert;

import dev.baton.api.config.OptionKeys;

/**
 * Sets or notes what happens to a job's state, where the old operator's defaults differ from
 * Baton's.
 */
final class StateModes {
  private StateModes() {}

  static void dropDefaultOfNoRestart(ConversionDraft draft) {
    draft.dropDefault(
        "a failed job stays down",
        "recovers one that takes checkpoints",
        "spec.job.restartPolicy to Never");
  }

  static void dropDefaultOfNoRollback(ConversionDraft draft) {
    if (draft.option(OptionKeys.ROLLBACK).isEmpty()) {
      draft.dropDefault(
          "a version that fails stays in place",
          "rolls it back",
          OptionKeys.ROLLBACK + " to false");
    }
  }

  static void keepState(ConversionDraft draft, String upgradeMode) {
    draft.set("/job/upgradeMode", upgradeMode);
    if (draft.option(OptionKeys.CHECKPOINT_DIRECTORY).isEmpty()) {
      draft
          .option(OptionKeys.SAVEPOINT_DIRECTORY)
          .ifPresent(
              savepoints -> {
                draft
                    .options()
                    .put(
                        OptionKeys.CHECKPOINT_DIRECTORY,
                        savepoints.replaceFirst("/+$", "") + "/checkpoints");
                draft.note(
                    OptionKeys.CHECKPOINT_DIRECTORY
                        + " is set to a directory among the savepoints, since Baton needs one.");
              });
    }
    // Neither the Spotify nor the Lyft operator ever deletes a savepoint.
    draft.keepDefault(OptionKeys.DISPOSE_ON_DELETE, "false");
  }
}
