package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.cli.Refusal;
import dev.baton.cli.Terminal;
import dev.baton.cli.convert.ApacheConfigMap;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.OldDefaults;
import dev.baton.cli.convert.Peer;
import dev.baton.cli.job.Changes;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.YamlText;
import dev.baton.operator.decide.model.Reason;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves one job. It remembers nothing: each step is read from the two resources, so it can be
 * interrupted anywhere and run again.
 */
public final class Move {
  /** What the user asked for. The timeout, if any, is for each wait. */
  public record Request(
      String name,
      @Nullable Peer from,
      boolean dryRun,
      boolean deleteOld,
      boolean specOnly,
      @Nullable String flinkVersion,
      @Nullable String session,
      @Nullable ApacheConfigMap apacheConfig,
      @Nullable Duration timeout) {}

  private final KubernetesClient client;
  private final Terminal terminal;
  private final Request request;
  private final Peer peer;
  private final OldJob old;
  private final String oldTitle;

  private Move(KubernetesClient client, Terminal terminal, Request request, Peer peer) {
    this.client = client;
    this.terminal = terminal;
    this.request = request;
    this.peer = peer;
    old = OldJob.of(peer, client);
    oldTitle = peer.resource() + "/" + request.name();
  }

  public static void run(KubernetesClient client, Terminal terminal, Request request) {
    List<Move> found =
        Stream.of(Peer.values())
            .filter(peer -> request.from() == null || peer == request.from())
            .filter(
                peer ->
                    client.getApiResources(peer.type().getGroup() + "/" + peer.type().getVersion())
                        != null)
            .map(peer -> new Move(client, terminal, request, peer))
            .filter(Move::applies)
            .toList();
    if (found.size() != 1) {
      throw new Refusal(
          found.isEmpty()
              ? "no resource of the Apache, Spotify or Lyft operator is named "
                  + request.name()
                  + " in the namespace "
                  + client.getNamespace()
              : "several resources are named " + request.name() + "; choose one with --from");
    }
    found.get(0).run();
  }

  private boolean applies() {
    try {
      return read().isPresent() || successor().filter(this::isOurs).isPresent();
    } catch (KubernetesClientException e) {
      // Whoever moves an ordinary deployment needs no right to this kind.
      if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
          && peer == Peer.APACHE_BLUE_GREEN
          && request.from() == null) {
        return false;
      }
      throw e;
    }
  }

  private void run() {
    LiveJob successor = successor().orElse(null);
    if (successor != null && !isOurs(successor)) {
      throw new Refusal(
          "Baton has a "
              + successor.title()
              + " already, which this command did not make; delete or rename it first");
    }
    ObjectNode resource = read().orElse(null);
    boolean started = successor != null && successor.status().current() != null;
    if (resource != null && started && !(old.standing(resource) instanceof OldJob.Stopped)) {
      throw new Refusal(
          "the job has run under Baton, and "
              + oldTitle
              + " has been started again since; suspend one of the two at once");
    }
    if (resource != null && !started) {
      Conversion conversion = successor == null ? convert(resource) : null;
      JsonNode spec =
          conversion != null
              ? conversion.result().json().path("spec")
              : Objects.requireNonNull(successor).spec();
      checkSavepointDirectory(resource, spec);
      check(resource, stateful(spec));
      if (conversion != null) {
        successor = create(conversion);
      }
    }
    if (request.dryRun() || successor == null) {
      say(
          "Dry run: nothing was changed. Without it, "
              + oldTitle
              + " is stopped"
              + (peer == Peer.LYFT ? " and deleted" : "")
              + ", and the job goes on from its final savepoint under Baton.");
      return;
    }
    wayBack(successor);
    if (resource != null && !started) {
      successor = handOver(successor);
    }
    if (successor.status().current() == null
        && successor.spec().at("/job/state").asText().equals("suspended")) {
      throw new Refusal(
          oldTitle
              + " is gone, and with it the path of its final savepoint; set that as spec.job.initialSavepointPath of "
              + successor.title()
              + ", and resume it");
    }
    LiveJob ready =
        Changes.follow(successor, terminal.err(), request.timeout(), job -> job.status().ready());
    finish();
    terminal.out().println(ready.title() + " migrated");
  }

  private Conversion convert(ObjectNode resource) {
    if (peer != Peer.LYFT && !peer.spec(resource).path("job").isObject()) {
      throw new Refusal(
          oldTitle
              + " is a session cluster, which has no state; convert it, apply it under another name, and migrate each of its jobs with --session");
    }
    if (request.session() != null && peer != Peer.APACHE_SESSION_JOB) {
      throw new Refusal("--session is for a FlinkSessionJob");
    }
    for (JsonNode owner : resource.at("/metadata/ownerReferences")) {
      if (owner.path("kind").asText().equals(Peer.APACHE_BLUE_GREEN.type().getKind())) {
        throw new Refusal(
            oldTitle
                + " belongs to the FlinkBlueGreenDeployment "
                + owner.path("name").asText()
                + ", which would start it again; migrate that");
      }
    }
    Conversion conversion = withWhatItInherits(resource);
    conversion.report(terminal.err());
    if (!conversion.required().isEmpty()) {
      throw new Refusal("the job cannot run under Baton as it is: " + conversion.required().get(0));
    }
    Optional.ofNullable(conversion.secret()).ifPresent(new Surroundings(client)::checkSecret);
    return conversion;
  }

  private Conversion withWhatItInherits(ObjectNode resource) {
    String cluster = old.cluster(resource);
    OldDefaults running = new RunningOptions(client, peer, cluster, peer.spec(resource)).read();
    OldDefaults operators = operatorsDefaults(resource);
    boolean inSession = peer == Peer.APACHE_SESSION_JOB;
    if (running.origin().isEmpty() && !inSession && !request.specOnly()) {
      throw new Refusal(
          String.join(" ", running.notes())
              + " If its spec has all that it needs, pass --spec-only");
    }
    Conversion conversion =
        Successor.of(
            peer,
            resource,
            old.deployed(resource),
            request.flinkVersion(),
            request.session(),
            inSession ? operators : running.over(operators));
    Surroundings surroundings = new Surroundings(client);
    return conversion
        .withNotes(
            inSession
                ? surroundings.checkSession(conversion.result().json().path("spec"), running)
                : List.of())
        .withNotes(
            peer.isApaches()
                ? surroundings.snapshotsOf(inSession ? request.name() : cluster)
                : List.of());
  }

  private OldDefaults operatorsDefaults(ObjectNode resource) {
    if (!peer.isApaches()) {
      return OldDefaults.unknown(List.of());
    }
    ApacheConfigMap given = request.apacheConfig();
    return given != null
        ? given.defaultsFor(peer, new Document(oldTitle, resource), client.getNamespace())
        : OldDefaults.unknown(
            List.of(
                "The Apache operator's own defaults under kubernetes.operator., such as periodic savepoints, and its logging are not carried. To carry or list them, "
                    + ApacheConfigMap.ADVICE
                    + "."));
  }

  /** The new spec has the Apache operator's defaults too, which may name it. */
  private void checkSavepointDirectory(JsonNode resource, JsonNode spec) {
    if ((peer == Peer.APACHE || peer == Peer.APACHE_BLUE_GREEN)
        && stateful(spec)
        && old.standing(resource) instanceof OldJob.Running
        && FlinkOptions.of(spec.get("flinkConfiguration"))
            .get(OptionKeys.SAVEPOINT_DIRECTORY)
            .isEmpty()) {
      throw new Refusal(
          oldTitle
              + " cannot be stopped safely: its spec names no savepoint directory; set "
              + OptionKeys.SAVEPOINT_DIRECTORY
              + " there first");
    }
  }

  /** Whatever can be known to go wrong, before anything is changed. */
  private void check(ObjectNode resource, boolean stateful) {
    OldJob.Standing standing = old.standing(resource);
    if (standing instanceof OldJob.Running) {
      old.obstacle(resource, stateful)
          .ifPresent(
              why -> {
                throw new Refusal(oldTitle + " cannot be stopped safely: " + why);
              });
      if (peer == Peer.LYFT && !request.deleteOld() && !request.dryRun()) {
        throw new Refusal(
            "the Lyft operator stops a job only when its resource is deleted; allow that with --delete-old");
      }
    } else if (standing instanceof OldJob.Stopped stopped
        && stopped.savepoint() == null
        && stateful) {
      throw new Refusal(
          oldTitle
              + " has stopped without a final savepoint; start it again there, and migrate it while it runs");
    }
  }

  /** Returns null for a dry run, which the API server and the webhook judge all the same. */
  private @Nullable LiveJob create(Conversion conversion) {
    Document result = conversion.result();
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
        result.json().toString());
    if (request.dryRun()) {
      terminal.out().println(YamlText.write(result.json()).replaceFirst("\\n\\z", ""));
      return null;
    }
    say(result.title() + " created. It runs nothing until the old job has stopped.");
    return successor().orElseThrow();
  }

  private LiveJob handOver(LiveJob successor) {
    boolean stateful = stateful(successor.spec());
    boolean operatorTakesOver = old instanceof ApacheOldJob;
    if (old.standing(present()) instanceof OldJob.Running) {
      // The old job is not touched until Baton has shown that it is there, and for Apache's that
      // the job fits.
      Changes.follow(
          successor,
          terminal.err(),
          request.timeout(),
          job ->
              job.status().ready()
                  || Reason.WAITING_FOR_APACHE.text().equals(job.status().reason()));
      stop(stateful);
    }
    say("Waiting for " + oldTitle + " to stop.");
    GenericKubernetesResource ended =
        Changes.until(
            client,
            handle().require(),
            request.timeout(),
            state -> !(old.standing(tree(state)) instanceof OldJob.Stopping));
    check(tree(ended), stateful);
    if (!(old.standing(tree(ended)) instanceof OldJob.Stopped stopped)) {
      throw new Refusal(
          oldTitle
              + " runs on: its stop failed, or was undone. If a GitOps tool manages it, pause that tool, and run this again");
    }
    String savepoint = stopped.savepoint();
    say(savepoint == null ? "It has stopped." : "It has stopped with the savepoint " + savepoint);
    old.makeWay(tree(ended));
    LiveJob now =
        successor()
            .orElseThrow(
                () -> new Refusal(successor.title() + " has been deleted; run this again"));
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
    patch(
        resource -> {
          check(resource, stateful);
          return old.stop(resource, stateful);
        });
    if (peer == Peer.LYFT) {
      handle().delete();
    }
  }

  private void finish() {
    if (peer == Peer.LYFT && read().isPresent()) {
      patch(resource -> LyftOldJob.finalizing(resource, false));
    } else if (request.deleteOld()) {
      handle().delete();
    } else if (read().isPresent()) {
      say(oldTitle + " is left as it is, stopped. Delete it once you are content.");
    }
  }

  /**
   * Locked on the version that was judged, and judged again if the old operator has written since.
   */
  private void patch(UnaryOperator<ObjectNode> change) {
    for (int tries = 1; ; tries++) {
      ObjectNode resource = present();
      ObjectNode patch = change.apply(resource);
      patch
          .withObject("/metadata")
          .set("resourceVersion", resource.at("/metadata/resourceVersion"));
      try {
        handle().patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
        return;
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT || tries == 5) {
          throw e;
        }
      }
    }
  }

  private void wayBack(LiveJob successor) {
    String in = " -n " + client.getNamespace() + " ";
    String restart =
        old.restart()
            .map(patch -> "kubectl patch" + in + oldTitle + " --type merge -p '" + patch + "'")
            .orElse(
                "If "
                    + oldTitle
                    + " is still being deleted, remove its finalizer "
                    + LyftOldJob.FINALIZER
                    + ". Then apply it again, with SAVEPOINT as its spec.savepointPath.");
    say("The way back, at any time:");
    say("  1. kubectl baton suspend" + in + successor.title());
    say(
        "     With upgradeMode savepoint it prints SAVEPOINT. If the job has not run under Baton, that is the old job's last.");
    say(
        "  2. kubectl delete"
            + in
            + successor.resource().getPlural()
            + ".flink.baton.dev/"
            + request.name());
    say("  3. " + restart);
  }

  private static boolean stateful(JsonNode spec) {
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

  private boolean isOurs(LiveJob successor) {
    return peer.resource()
        .equals(successor.resource().getMetadata().getAnnotations().get(Successor.MIGRATED_FROM));
  }

  private Optional<LiveJob> successor() {
    return LiveJob.find(client, peer.batonsKind(), client.getNamespace(), request.name());
  }

  private Resource<GenericKubernetesResource> handle() {
    return client
        .genericKubernetesResources(peer.type())
        .inNamespace(client.getNamespace())
        .withName(request.name());
  }

  private Optional<ObjectNode> read() {
    return Optional.ofNullable(handle().get()).map(this::tree);
  }

  private ObjectNode present() {
    return read().orElseThrow(() -> new Refusal(oldTitle + " has been deleted"));
  }

  private ObjectNode tree(GenericKubernetesResource resource) {
    return client.getKubernetesSerialization().convertValue(resource, ObjectNode.class);
  }

  private void say(String line) {
    terminal.err().println(line);
  }
}
