package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Converts a FlinkStateSnapshot of the Apache operator. */
final class SnapshotRules {
  private SnapshotRules() {}

  static void apply(ConversionDraft draft, JsonNode status, ObjectNode metadata) {
    draft.carryTheRest("FlinkStateSnapshot");
    String job = draft.spec().at("/jobReference/name").asText();
    if (job.matches(".+-(blue|green)")) {
      draft.note(
          "If "
              + job
              + " belongs to a FlinkBlueGreenDeployment, set spec.jobReference.name to that one's name.");
    }
    // Each operator sets these labels itself, and Baton's retention decides by them what to delete.
    if (metadata.path("labels") instanceof ObjectNode labels) {
      labels
          .properties()
          .removeIf(label -> label.getKey().matches("(snapshot|job-reference)\\.[a-z-]+"));
    }
    boolean taken = status.path("state").asText().equals("COMPLETED") && status.has("path");
    if (!(draft.spec().path("savepoint") instanceof ObjectNode savepoint)) {
      if (taken) {
        draft.set("/checkpoint/path", status.path("path"));
        draft.note("It lists the checkpoint that was taken, and takes no other.");
      }
    } else if (taken || savepoint.path("alreadyExists").asBoolean()) {
      if (taken) {
        savepoint.put("alreadyExists", true).set("path", status.path("path"));
      }
      if (savepoint.path("disposeOnDelete").asBoolean(true)) {
        savepoint.remove("disposeOnDelete");
        draft.note(
            "spec.savepoint.disposeOnDelete is not carried: Baton deletes no savepoint that it did not take. Set it to false in the old resource before you delete that, or the Apache operator deletes the data.");
      }
      draft.note("It lists the savepoint that exists, and takes no other.");
    } else {
      if (!savepoint.hasNonNull("disposeOnDelete")) {
        draft.dropDefault(
            "deleting the resource deletes the savepoint",
            "keeps it",
            "spec.savepoint.disposeOnDelete to true");
      }
      draft.note(
          "Applying it takes a new savepoint. To list the one that was taken, convert the live resource, with its status.");
    }
  }
}
