package dev.baton.cli.convert;

import dev.baton.api.config.OptionKeys;

/** What the Spotify and Lyft operators leave unsaid about state, and Baton needs to be told. */
final class StateModes {
  private StateModes() {}

  static void dropDefaultOfNoRestart(Draft draft) {
    draft.dropDefault(
        "a failed job stays down",
        "recovers one that takes checkpoints",
        "spec.job.restartPolicy to Never");
  }

  static void dropDefaultOfNoRollback(Draft draft) {
    if (draft.option(OptionKeys.ROLLBACK).isEmpty()) {
      draft.dropDefault(
          "a version that fails stays in place",
          "rolls it back",
          OptionKeys.ROLLBACK + " to false");
    }
  }

  static void keepState(Draft draft, String upgradeMode) {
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
    // Neither operator ever deletes a savepoint.
    draft.keepDefault(OptionKeys.DISPOSE_ON_DELETE, "false");
  }
}
