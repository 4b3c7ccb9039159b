package dev.baton.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.FlinkResource;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.PassedCheck;
import dev.baton.api.status.RetryState;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has the operator check a manifest on the cluster. A copy of it, under another name and suspended,
 * runs main() and is compared with the live resource's state. The copy is deleted afterwards.
 */
public final class SpecCheck {
  /** With one of these, a GitOps tool would prune the copy. */
  private static final Pattern GITOPS_LABEL =
      Pattern.compile(
          "app\\.kubernetes\\.io/instance|(.*\\.)?(argoproj|fluxcd)\\.io/.*|applyset\\.kubernetes\\.io/.*");

  private SpecCheck() {}

  /** The result, with a reason and a message as in the conditions. */
  public record Result(boolean passed, String reason, String message) {}

  public static Result run(
      PlannedContents contents,
      Document manifest,
      boolean opensOperators,
      @Nullable Duration timeout) {
    KubernetesClient client = contents.client();
    ObjectNode copy = manifest.json().deepCopy();
    putPlannedScript(copy, contents);
    copy.remove("status");
    copy.putObject("metadata")
        .put("namespace", contents.namespace())
        .put("name", "baton-check-" + UUID.randomUUID().toString().substring(0, 8));
    // The operator may see only the resources that have certain labels.
    manifest
        .json()
        .at("/metadata/labels")
        .forEachEntry(
            (key, value) -> {
              if (!GITOPS_LABEL.matcher(key).matches()) {
                copy.withObject("/metadata/labels").set(key, value);
              }
            });
    copy.withObject("/spec/job")
        .put("state", "suspended")
        .put("checkAgainst", manifest.name())
        .remove(List.of("takeOverFromApache", "checkOpensOperators"));
    if (opensOperators) {
      copy.withObject("/spec/job").put("checkOpensOperators", true);
    }
    KubernetesSerialization json = client.getKubernetesSerialization();
    FlinkResource created =
        client.resource(json.unmarshal(json.asJson(copy), LiveJob.type(manifest.kind()))).create();
    Thread cleanUp = new Thread(() -> client.resource(created).delete());
    Runtime.getRuntime().addShutdownHook(cleanUp);
    try {
      return resultOf(
          new LiveJob(
              client,
              ResourceWatch.until(
                  client, created, timeout, now -> hasEnded(new LiveJob(client, now)))),
          opensOperators);
    } finally {
      Runtime.getRuntime().removeShutdownHook(cleanUp);
      client.resource(created).delete();
    }
  }

  /** The cluster has not seen a script that comes with the manifest, so the copy carries it. */
  private static void putPlannedScript(ObjectNode copy, PlannedContents contents) {
    JsonNode source = copy.at("/spec/job/sql/configMapKeyRef");
    contents
        .fromManifests(source.path("name").asText())
        .map(data -> data.texts().get(source.path("key").asText()))
        .ifPresent(
            script ->
                copy.withObject("/spec/job/sql").put("script", script).remove("configMapKeyRef"));
  }

  private static boolean hasEnded(LiveJob check) {
    return check.statusIsCurrent()
        && (check.status().ready() || check.stalled() || check.status().upgradeFailure() != null);
  }

  static Result resultOf(LiveJob check, boolean opensOperators) {
    FlinkDeploymentStatus status = check.status();
    PassedCheck passed = status.passedCheck();
    if (status.ready() && passed == null) {
      throw new CommandFailure(
          "the Baton in this cluster cannot check a manifest; upgrade it and its CRDs");
    }
    // An earlier Baton ignores the field, and passes the check without it.
    if (opensOperators && passed != null && passed.openedOperators() == null) {
      throw new CommandFailure(
          "the Baton in this cluster cannot open operators; upgrade it and its CRDs");
    }
    RetryState failure = status.upgradeFailure();
    return new Result(
        status.ready(),
        String.valueOf(status.reason()),
        failure == null ? check.message() : Terminal.printable(failure.message()));
  }
}
