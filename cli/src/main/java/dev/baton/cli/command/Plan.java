package dev.baton.cli.command;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.FlinkResource;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.Policy;
import dev.baton.api.config.SharedMounts;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Origin;
import dev.baton.api.status.Run;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.PlannedContents;
import dev.baton.cli.job.ScriptEdit;
import dev.baton.cli.job.SessionMoves;
import dev.baton.cli.manifest.Difference;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.ManifestValidator;
import dev.baton.cli.terminal.Terminal;
import dev.baton.operator.decide.Forecast;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.observe.Preview;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "plan",
    description =
        "Shows what applying manifests would change, whether the job would restart, and from which state. Writes nothing.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Plan implements Callable<Integer> {
  @ParentCommand RootCommand parent;
  @Mixin InputOptions input;
  @Mixin OutputOption output;

  /**
   * @param effect null for a spec that would be refused
   * @param state where the job would take its state from
   * @param scriptNotRun the ConfigMap whose edited script the job would not take up
   * @param mayRestartFor the watched Secrets among the manifests, whose data is not compared
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Item(
      @JsonUnwrapped ValidationResult validation,
      List<Difference> changes,
      @Nullable String effect,
      boolean restarts,
      List<String> because,
      @Nullable String state,
      @JsonUnwrapped SessionMoves jobs,
      @Nullable String scriptNotRun,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> mayRestartFor) {}

  @Override
  public Integer call() {
    List<Document> documents = input.documents();
    List<Item> items =
        input.batonResources(documents).stream()
            .filter(document -> !document.kind().equals("FlinkStateSnapshot"))
            .map(document -> plan(document, documents))
            .toList();
    output.print(parent.terminal(), Map.of("items", items), () -> items.forEach(this::print));
    return items.stream().allMatch(item -> item.validation().valid()) ? 0 : 1;
  }

  private Item plan(Document file, List<Document> documents) {
    String namespace = parent.namespaceOf(file.json());
    KubernetesSerialization json = parent.client().getKubernetesSerialization();
    LiveJob live = LiveJob.find(parent.client(), file.kind(), namespace, file.name()).orElse(null);
    List<ControllerRevision> records = live == null ? List.of() : live.records();
    Defaults defaults =
        input
            .defaults()
            .or(() -> Optional.ofNullable(live).flatMap(LiveJob::operatorDefaults))
            .orElse(Defaults.NONE);
    JsonNode before = live == null ? null : live.spec();
    ObjectNode proposed = file.json().deepCopy();
    String lastApplied =
        live == null
            ? null
            : live.resource().getMetadata().getAnnotations().get(Conversion.LAST_APPLIED);
    if (before != null && lastApplied != null && proposed.has("spec")) {
      proposed.set(
          "spec",
          Difference.applied(
              json.unmarshal(lastApplied, JsonNode.class).path("spec"),
              before,
              proposed.path("spec")));
    }
    ValidationResult validation =
        ValidationResult.of(
            file, ManifestValidator.of(new Document(file.source(), proposed), before, defaults));
    List<Difference> changes =
        before == null ? List.of() : Difference.between(before, proposed.path("spec"));
    if (!validation.valid()) {
      return new Item(
          validation, changes, null, false, List.of(), null, SessionMoves.NONE, null, List.of());
    }

    proposed.putPOJO("status", live == null ? null : live.status());
    proposed
        .withObject("/metadata")
        .put("uid", live == null ? "new" : live.resource().getMetadata().getUid())
        .put("generation", live == null ? 1 : live.resource().getMetadata().getGeneration() + 1);
    FlinkResource resource = json.unmarshal(json.asJson(proposed), LiveJob.type(file.kind()));
    PlannedContents contents = PlannedContents.of(parent.client(), namespace, documents);
    Forecast forecast = Preview.of(resource, records, contents, defaults, Instant.now());
    Origin origin = forecast.origin();
    FlinkDeploymentSpec spec = new LiveJob(parent.client(), resource).ownSpec();
    Policy policy =
        Policy.of(spec, FlinkOptions.of(defaults.flinkConfiguration(), spec.flinkConfiguration()));
    Revision revision = Revision.of(spec, Defaults.NONE);
    Optional<ScriptEdit> script =
        Optional.ofNullable(live).flatMap(job -> ScriptEdit.find(job, records, revision, contents));
    return new Item(
        validation,
        Stream.concat(
                changes.stream(),
                script.stream()
                    .map(
                        edit ->
                            Difference.ofScript(edit.configMap(), edit.running(), edit.edited())))
            .toList(),
        forecast.effect().name().toLowerCase(Locale.ROOT),
        forecast.effect() == Forecast.Effect.UPGRADE,
        forecast.because(),
        origin == null ? null : state(origin, policy, resource.statusOrNew().current()),
        live != null
                && live.status().session() != null
                && forecast.effect() == Forecast.Effect.UPGRADE
            ? moves(live, defaults, policy)
            : SessionMoves.NONE,
        script
            .map(ScriptEdit::configMap)
            .filter(configMap -> !forecast.because().contains(configMap))
            .filter(configMap -> forecast.effect() != Forecast.Effect.UNDONE && !policy.suspended())
            .orElse(null),
        newDataWouldRestart(forecast, resource.statusOrNew().current(), policy)
            ? contents.secretsAmong(revision.watchedSecrets())
            : List.of());
  }

  private static SessionMoves moves(LiveJob session, Defaults defaults, Policy policy) {
    FlinkDeploymentSpec spec = session.ownSpec();
    FlinkOptions options =
        FlinkOptions.of(defaults.flinkConfiguration(), spec.flinkConfiguration());
    return SessionMoves.of(
        session.sessionJobs(),
        SharedMounts.of(spec, defaults, options),
        policy.strategy() == UpgradeStrategy.RECREATE);
  }

  /** A session has no run of its own. */
  private static boolean newDataWouldRestart(Forecast forecast, @Nullable Run run, Policy policy) {
    return (forecast.effect() == Forecast.Effect.NOTHING
            || forecast.effect() == Forecast.Effect.RESCALE)
        && !policy.suspended()
        && (run == null
            || (!Reruns.finished(run) && run.launch().checkpointing() != Checkpointing.NEVER));
  }

  private static String state(Origin origin, Policy policy, @Nullable Run run) {
    if (run == null && policy.restoring().fromApache()) {
      return "the final savepoint of the Apache operator's job";
    }
    String named =
        origin.path() != null
            ? origin.path()
            : policy.restoring().snapshotName() != null
                ? "the FlinkStateSnapshot " + policy.restoring().snapshotName()
                : "none";
    return switch (origin.kind()) {
      case EMPTY -> run == null ? "none" : "none: its present state is dropped";
      case PATH -> named + (run == null ? "" : "; its present state is dropped");
      case STORED ->
          "the newest that an earlier resource of this name left in storage; or else " + named;
      case NEWEST, NEWEST_IF_READABLE -> newest(Objects.requireNonNull(run), policy);
    };
  }

  private static String newest(Run run, Policy policy) {
    End end = run.end();
    if (end != null) {
      return end.savepoint() != null
          ? end.savepoint()
          : "its newest checkpoint in " + run.storage().checkpointDirectory();
    }
    if (run.launch().checkpointing() == Checkpointing.NEVER) {
      return "none: a batch job starts again from its beginning";
    }
    if (policy.upgradeMode() != UpgradeMode.SAVEPOINT) {
      return "a checkpoint, taken just before the job is cancelled";
    }
    return "a savepoint, taken as the job stops; a checkpoint if the job is not running"
        + (policy.modeWritten() ? "" : ", or has large incremental state");
  }

  private void print(Item item) {
    Terminal terminal = parent.terminal();
    PrintWriter out = terminal.out();
    out.println(item.validation().resource());
    item.changes().forEach(change -> change.print(terminal, out));
    item.validation().print(terminal, out);
    String because =
        item.because().isEmpty() ? "." : ", because of " + String.join(", ", item.because()) + ".";
    String forSecrets =
        "It restarts if there is new data in " + String.join(" or ", item.mayRestartFor()) + ".";
    out.println(
        "  "
            + switch (Objects.requireNonNullElse(item.effect(), "")) {
              case "nothing" -> item.mayRestartFor().isEmpty() ? "Nothing restarts." : forSecrets;
              case "start" -> "It starts for the first time.";
              case "upgrade" -> "It restarts" + because;
              case "rescale" ->
                  "It is rescaled in place"
                      + because
                      + (item.mayRestartFor().isEmpty() ? "" : " " + forSecrets);
              case "suspend" -> "It is suspended.";
              case "resume" -> "It resumes.";
              case "undone" ->
                  "Nothing restarts: this version has failed and was rolled back. To try it again, change spec.restartNonce.";
              default -> "It would be refused.";
            });
    if (item.state() != null) {
      out.println("  State: " + item.state());
    }
    item.jobs().print(out);
    if (item.scriptNotRun() != null) {
      out.println(
          "  "
              + terminal.paint(Terminal.Tone.BUSY, "The job keeps its old script.")
              + " To run the one in "
              + item.scriptNotRun()
              + ", change spec.restartNonce.");
    }
  }
}
