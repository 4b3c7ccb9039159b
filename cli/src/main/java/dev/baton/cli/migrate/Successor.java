package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.migration.ApacheJob;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.OldDefaults;
import dev.baton.cli.convert.Peer;
import dev.baton.cli.manifest.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Baton's resource for a live job of another operator's. As it is created, it cannot run beside
 * that job.
 */
final class Successor {
  /** The old resource's kind. It tells a migration that is taken up again from a clash of names. */
  static final String MIGRATED_FROM = "flink.baton.dev/migrated-from";

  /** A tool that took the new resource for its own would prune it. */
  private static final Pattern TRACKING =
      Pattern.compile(
          "(argocd\\.argoproj\\.io|[a-z]+\\.toolkit\\.fluxcd\\.io|meta\\.helm\\.sh|helm\\.sh)/.*|app\\.kubernetes\\.io/(instance|managed-by)|target\\.session");

  private Successor() {}

  /**
   * @param deployed the resource whose status says what was last deployed
   */
  static Conversion of(
      Peer peer,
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
        Conversion.of(peer, new Document(peer.resource(), old), flinkVersion, defaults);
    ObjectNode result = conversion.result().json();
    List<String> notes = new ArrayList<>();
    result.withObject("/metadata/annotations").put(MIGRATED_FROM, peer.resource());
    ObjectNode job = result.withObject("/spec/job");
    job.remove(
        List.of(
            "initialSavepointPath",
            "savepointRedeployNonce",
            "savepointTriggerNonce",
            "checkpointTriggerNonce",
            "state"));
    if (peer == Peer.APACHE || peer == Peer.APACHE_SESSION_JOB) {
      job.put("takeOverFromApache", true);
    } else {
      job.put("state", "suspended");
    }
    if (peer.isApaches()) {
      // The autoscaler changes no spec. Its choice is in what was last deployed.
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
    return conversion.withNotes(notes);
  }
}
