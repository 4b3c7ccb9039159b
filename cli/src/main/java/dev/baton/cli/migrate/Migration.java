package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.OldKind;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.ResourceWatch;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.YamlText;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import dev.baton.operator.decide.model.Reason;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Migrates one job: creates Baton's resource, stops the old job, and lets the new one start from
 * its final savepoint. It stores nothing, but reads its progress from the two resources, so it can
 * be interrupted anywhere and run again.
 */
public final class Migration {

  private final KubernetesClient client;
  private final Terminal terminal;
  private final MigrationRequest request;
  private final OldKind oldKind;
  private final OldResource old;
  private final StopChecks checks;

  private Migration(
      KubernetesClient client, Terminal terminal, MigrationRequest request, OldKind oldKind) {
    this.client = client;
    this.terminal = terminal;
    this.request = request;
    this.oldKind = oldKind;
    old = new OldResource(client, oldKind, request.name());
    checks = new StopChecks(old, request);
  }

  public static void run(KubernetesClient client, Terminal terminal, MigrationRequest request) {
    List<Migration> found =
        Stream.of(OldKind.values())
            .filter(oldKind -> request.from() == null || oldKind == request.from())
            .filter(
                oldKind ->
                    client.getApiResources(
                            oldKind.type().getGroup() + "/" + oldKind.type().getVersion())
                        != null)
            .map(oldKind -> new Migration(client, terminal, request, oldKind))
            .filter(Migration::exists)
            .toList();
    if (found.size() != 1) {
      throw new CommandFailure(
          found.isEmpty()
              ? "no resource of the Apache, Spotify or Lyft operator is named "
                  + request.name()
                  + " in the namespace "
                  + client.getNamespace()
              : "several resources are named " + request.name() + "; choose one with --from");
    }
    found.get(0).run();
  }

  private boolean exists() {
    try {
      return old.read().isPresent() || successor().filter(this::isFromThisMigration).isPresent();
    } catch (KubernetesClientException e) {
      // Migrating an ordinary deployment must not need the permission to read this kind.
      if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
          && oldKind == OldKind.APACHE_BLUE_GREEN
          && request.from() == null) {
        return false;
      }
      throw e;
    }
  }

  private void run() {
    LiveJob successor = successor().orElse(null);
    if (successor != null && !isFromThisMigration(successor)) {
      throw new CommandFailure(
          "Baton has a "
              + successor.title()
              + " already, which this command did not make; delete or rename it first");
    }
    ObjectNode resource = old.read().orElse(null);
    boolean started = successor != null && successor.status().current() != null;
    if (resource != null && started && !(old.job().stopState(resource) instanceof OldJob.Stopped)) {
      throw new CommandFailure(
          "the job has run under Baton, and "
              + old.title()
              + " has been started again since; suspend one of the two at once");
    }
    if (resource != null && !started) {
      Conversion conversion =
          successor == null ? new LiveConverter(old, request, terminal).convert(resource) : null;
      JsonNode spec =
          conversion != null
              ? conversion.result().json().path("spec")
              : Objects.requireNonNull(successor).spec();
      checks.checkSavepointDirectory(resource, spec);
      checks.checkStateIsKept(resource, StopChecks.stateful(spec));
      if (conversion != null) {
        successor = create(conversion);
      }
    }
    if (request.dryRun() || successor == null) {
      print(
          "Dry run: nothing was changed. Without it, "
              + old.title()
              + " is stopped"
              + (oldKind == OldKind.LYFT ? " and deleted" : "")
              + ", and the job goes on from its final savepoint under Baton.");
      return;
    }
    UndoInstructions.print(old, successor, terminal.err());
    if (resource != null && !started) {
      successor = handOver(successor);
    }
    if (successor.status().current() == null
        && successor.spec().at("/job/state").asText().equals("suspended")) {
      throw new CommandFailure(
          old.title()
              + " is gone, and with it the path of its final savepoint; set that as spec.job.initialSavepointPath of "
              + successor.title()
              + ", and resume it");
    }
    LiveJob ready =
        ResourceWatch.follow(
            successor, terminal.err(), request.timeout(), job -> job.status().ready());
    finish();
    terminal.out().println(ready.title() + " migrated");
  }

  /** Returns null for a dry run, which the API server and the webhook validate all the same. */
  private @Nullable LiveJob create(Conversion conversion) {
    Document result = conversion.result();
    // Without this record, kubectl apply would keep a field that the user takes out of the file.
    ObjectNode resource = result.json().deepCopy();
    resource
        .withObject("/metadata/annotations")
        .put(Conversion.LAST_APPLIED, result.json().toString());
    client.raw(
        "/apis/"
            + Document.BATON
            + "/namespaces/"
            + client.getNamespace()
            + "/"
            + result.kind().toLowerCase(Locale.ROOT)
            + "s?fieldValidation=Strict&fieldManager=kubectl-baton"
            + (request.dryRun() ? "&dryRun=All" : ""),
        "POST",
        resource.toString());
    if (request.dryRun()) {
      terminal.out().println(YamlText.write(result.json()).replaceFirst("\\n\\z", ""));
      return null;
    }
    print(result.title() + " created. It runs nothing until the old job has stopped.");
    return successor().orElseThrow();
  }

  private LiveJob handOver(LiveJob successor) {
    boolean stateful = StopChecks.stateful(successor.spec());
    boolean operatorTakesOver = old.job() instanceof ApacheOldJob;
    if (old.job().stopState(old.require()) instanceof OldJob.Running) {
      // The old job is not touched until Baton's operator has reconciled the new resource and, for
      // a job of the Apache operator, has checked the new job against the state.
      ResourceWatch.follow(
          successor,
          terminal.err(),
          request.timeout(),
          job ->
              job.status().ready()
                  || Reason.WAITING_FOR_APACHE.text().equals(job.status().reason()));
      stop(stateful);
    }
    print("Waiting for " + old.title() + " to stop.");
    ObjectNode ended = old.awaitEndOfStop(request.timeout());
    checks.checkStateIsKept(ended, stateful);
    if (!(old.job().stopState(ended) instanceof OldJob.Stopped stopped)) {
      throw new CommandFailure(
          old.title()
              + " runs on: its stop failed, or was undone. If a GitOps tool manages it, pause that tool, and run this again");
    }
    String savepoint = stopped.savepoint();
    print(savepoint == null ? "It has stopped." : "It has stopped with the savepoint " + savepoint);
    old.job().removeLeftovers(ended);
    LiveJob now =
        successor()
            .orElseThrow(
                () -> new CommandFailure(successor.title() + " has been deleted; run this again"));
    return operatorTakesOver
        ? now
        : now.edit(
            spec -> {
              spec.withObject("/job").put("state", "running");
              if (savepoint != null) {
                spec.withObject("/job").put("initialSavepointPath", savepoint);
              }
            });
  }

  private void stop(boolean stateful) {
    old.patch(
        resource -> {
          checks.checkStateIsKept(resource, stateful);
          return old.job().stopPatch(resource, stateful);
        });
    if (oldKind == OldKind.LYFT) {
      old.delete();
    }
  }

  private void finish() {
    if (oldKind == OldKind.LYFT && old.read().isPresent()) {
      old.patch(resource -> LyftOldJob.finalizerPatch(resource, false));
    } else if (request.deleteOld()) {
      old.delete();
    } else if (old.read().isPresent()) {
      print(old.title() + " is left as it is, stopped. Delete it once you are content.");
    }
  }

  private boolean isFromThisMigration(LiveJob successor) {
    return oldKind
        .resource()
        .equals(
            successor
                .resource()
                .getMetadata()
                .getAnnotations()
                .get(SuccessorManifest.MIGRATED_FROM));
  }

  private Optional<LiveJob> successor() {
    return LiveJob.find(client, oldKind.batonKind(), client.getNamespace(), request.name());
  }

  private void print(String line) {
    terminal.err().println(line);
  }
}
