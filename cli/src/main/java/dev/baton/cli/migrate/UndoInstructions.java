package dev.baton.cli.migrate;

import dev.baton.cli.job.LiveJob;
import java.io.PrintWriter;

/** Tells the user how to return a job to its old operator. */
final class UndoInstructions {
  private UndoInstructions() {}

  static void print(OldResource old, LiveJob successor, PrintWriter to) {
    String in = " -n " + old.client().getNamespace() + " ";
    String restart =
        old.job()
            .restartPatch()
            .map(patch -> "kubectl patch" + in + old.title() + " --type merge -p '" + patch + "'")
            .orElse(
                "If "
                    + old.title()
                    + " is still being deleted, remove its finalizer "
                    + LyftOldJob.FINALIZER
                    + ". Then apply it again, with SAVEPOINT as its spec.savepointPath.");
    to.println("The way back, at any time:");
    to.println("  1. kubectl baton suspend" + in + successor.title());
    to.println(
        "     With upgradeMode savepoint it prints SAVEPOINT. If the job has not run under Baton, that is the old job's last.");
    to.println(
        "  2. kubectl delete"
            + in
            + successor.resource().getPlural()
            + ".flink.baton.dev/"
            + old.name());
    to.println("  3. " + restart);
  }
}
