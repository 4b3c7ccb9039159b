package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.migration.ApacheJob;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.OldDefaults;
import dev.baton.cli.convert.OldKind;
import dev.baton.cli.manifest.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes Baton's manifest for a live job of another operator. It is set up so that its job cannot
 * start while the old one runs.
 */
final class SuccessorManifest {
  /**
   * The annotation that holds the old resource's kind. It shows that an existing resource comes
   * from an interrupted migration, and does not just have the same name.
   */
  static final String MIGRATED_FROM = "flink.baton.dev/migrated-from";

  /**
   * The labels and annotations by which GitOps tools and Helm recognise their objects. They are
   * removed, or the tool would prune the new resource.
   */
  private static final Pattern TRACKING =
      Pattern.compile(
          "(argocd\\.argoproj\\.io|[a-z]+\\.toolkit\\.fluxcd\\.io|meta\\.helm\\.sh|helm\\.sh)/.*|app\\.kubernetes\\.io/(instance|managed-by)|target\\.session");

  private SuccessorManifest() {}

  /**
   * @param deployed the resource whose status says what was last deployed
   */
  static Conversion of(
      OldKind oldKind,
      ObjectNode live,
      JsonNode deployed,
      @Nullable String flinkVersion,
      @Nullable String session,
      OldDefaults defaults) {
    ObjectNode old = live.deepCopy();
    for (String map : List.of("labels", "annotations")) {
      if (old.path("metadata").path(map) instanceof ObjectNode entries) {
        entries.properties().removeIf(entry -> TRACKING.matcher(entry.getKey()).matches());
      }
    }
    Conversion conversion =
        Conversion.of(oldKind, new Document(oldKind.resource(), old), flinkVersion, defaults);
    ObjectNode result = conversion.result().json();
    List<String> notes = new ArrayList<>();
    result.withObject("/metadata/annotations").put(MIGRATED_FROM, oldKind.resource());
    ObjectNode job = result.withObject("/spec/job");
    job.remove(
        List.of(
            "initialSavepointPath",
            "savepointRedeployNonce",
            "savepointTriggerNonce",
            "checkpointTriggerNonce",
            "state"));
    if (oldKind == OldKind.APACHE || oldKind == OldKind.APACHE_SESSION_JOB) {
      job.put("takeOverFromApache", true);
    } else {
      job.put("state", "suspended");
    }
    if (oldKind.isApache()) {
      // The autoscaler does not change the spec, so the parallelism that it chose is read from what
      // was last deployed.
      String chosen = OptionKeys.PARALLELISM_OVERRIDES;
      FlinkOptions.of(ApacheJob.reconciledSpec(deployed).get("flinkConfiguration"))
          .get(chosen)
          .filter(overrides -> !overrides.isEmpty())
          .ifPresent(
              overrides -> {
                result.withObject("/spec/flinkConfiguration").put(chosen, overrides);
                notes.add(chosen + " keeps the parallelism that the job runs with: " + overrides);
              });
    }
    if (session != null) {
      result.withObject("/spec").put("deploymentName", session);
    }
    return conversion.plusNotes(notes);
  }
}
