package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.OldDefaults;
import dev.baton.cli.convert.OldKind;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;

/** Checks the other objects in the namespace that a migrated job needs or leaves behind. */
record NamespaceChecks(KubernetesClient client) {
  /**
   * Fails unless Baton has the job's session cluster, and notes the options that only the old
   * session has.
   */
  List<String> checkSession(JsonNode spec, OldDefaults oldSession) {
    String name = spec.path("deploymentName").asText();
    LiveJob session =
        LiveJob.find(client, "FlinkDeployment", client.getNamespace(), name)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "Baton has no session cluster "
                            + name
                            + "; make one, and name it with --session"));
    JsonNode sessions = session.spec();
    List<String> fromSecrets = sessions.path("flinkConfigurationFrom").findValuesAsText("option");
    List<String> missing =
        oldSession
            .missingFrom(
                FlinkOptions.of(sessions.get("flinkConfiguration"), spec.get("flinkConfiguration")))
            .stream()
            .filter(
                option -> FlinkOptions.spellings(option).stream().noneMatch(fromSecrets::contains))
            // These options correspond to fields of the session's spec.
            .filter(option -> !option.matches("kubernetes\\..*|.*\\.memory\\.process\\.size"))
            .toList();
    return missing.isEmpty()
        ? oldSession.notes()
        : List.of(
            "The old session runs with options that neither the job nor the session "
                + name
                + " sets, and they are NOT carried: "
                + String.join(", ", missing)
                + ". Set them in that session first.");
  }

  /** Fails if the Secret is known to be missing, or to lack a key. */
  void checkSecret(Conversion.NewSecret wanted) {
    try {
      Secret secret = client.secrets().withName(wanted.name()).get();
      if (secret == null || !secret.getData().keySet().containsAll(wanted.keys())) {
        throw new CommandFailure("the job cannot run under Baton yet. " + wanted.action());
      }
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
    }
  }

  /** Names the Apache operator's FlinkStateSnapshots of a job. */
  List<String> snapshotsOf(String job) {
    String group = OldKind.APACHE.type().getGroup();
    String advice =
        " To list one under Baton, give kubectl get flinkstatesnapshots."
            + group
            + " NAME -o yaml to kubectl baton convert. Deleting the old one deletes its data, unless its disposeOnDelete is false.";
    try {
      String list =
          client.raw(
              "/apis/"
                  + group
                  + "/v1beta1/namespaces/"
                  + client.getNamespace()
                  + "/flinkstatesnapshots");
      List<String> names =
          list == null
              ? List.of()
              : client
                  .getKubernetesSerialization()
                  .unmarshal(list, JsonNode.class)
                  .path("items")
                  .valueStream()
                  .filter(item -> item.at("/spec/jobReference/name").asText().equals(job))
                  .map(item -> item.at("/metadata/name").asText())
                  .toList();
      return names.isEmpty()
          ? List.of()
          : List.of(
              "These FlinkStateSnapshots stay the Apache operator's: "
                  + String.join(", ", names)
                  + "."
                  + advice);
    } catch (KubernetesClientException unreadable) {
      return List.of("Any FlinkStateSnapshots of the job stay the Apache operator's." + advice);
    }
  }
}
