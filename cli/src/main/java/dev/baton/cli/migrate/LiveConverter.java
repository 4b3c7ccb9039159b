package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.ApacheConfigMap;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.OldDefaults;
import dev.baton.cli.convert.OldKind;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/** Converts a live resource, with what only the cluster can tell about its job. */
final class LiveConverter {
  private final KubernetesClient client;
  private final Terminal terminal;
  private final MigrationRequest request;
  private final OldResource old;
  private final OldKind oldKind;

  LiveConverter(OldResource old, MigrationRequest request, Terminal terminal) {
    this.client = old.client();
    this.terminal = terminal;
    this.request = request;
    this.old = old;
    this.oldKind = old.oldKind();
  }

  /** Prints the notes, and fails if the job could not run under Baton. */
  Conversion convert(ObjectNode resource) {
    if (oldKind != OldKind.LYFT && !oldKind.spec(resource).path("job").isObject()) {
      throw new CommandFailure(
          old.title()
              + " is a session cluster, which has no state; convert it, apply it under another name, and migrate each of its jobs with --session");
    }
    if (request.session() != null && oldKind != OldKind.APACHE_SESSION_JOB) {
      throw new CommandFailure("--session is for a FlinkSessionJob");
    }
    for (JsonNode owner : resource.at("/metadata/ownerReferences")) {
      if (owner.path("kind").asText().equals(OldKind.APACHE_BLUE_GREEN.type().getKind())) {
        throw new CommandFailure(
            old.title()
                + " belongs to the FlinkBlueGreenDeployment "
                + owner.path("name").asText()
                + ", which would start it again; migrate that");
      }
    }
    Conversion conversion = convertWithInheritedOptions(resource);
    conversion.report(terminal.err());
    if (!conversion.required().isEmpty()) {
      throw new CommandFailure(
          "the job cannot run under Baton as it is: " + conversion.required().get(0));
    }
    Optional.ofNullable(conversion.secret()).ifPresent(new NamespaceChecks(client)::checkSecret);
    return conversion;
  }

  /** Includes the options that the job has from outside its spec. */
  private Conversion convertWithInheritedOptions(ObjectNode resource) {
    String cluster = old.job().cluster(resource);
    OldDefaults running =
        new RunningOptions(client, oldKind, cluster, oldKind.spec(resource)).read();
    OldDefaults operators = operatorsDefaults(resource);
    boolean inSession = oldKind == OldKind.APACHE_SESSION_JOB;
    if (running.origin().isEmpty() && !inSession && !request.specOnly()) {
      throw new CommandFailure(
          String.join(" ", running.notes())
              + " If its spec has all that it needs, pass --spec-only");
    }
    Conversion conversion =
        SuccessorManifest.of(
            oldKind,
            resource,
            old.job().deployed(resource),
            request.flinkVersion(),
            request.session(),
            inSession ? operators : running.over(operators));
    NamespaceChecks namespaceChecks = new NamespaceChecks(client);
    return conversion
        .plusNotes(
            inSession
                ? namespaceChecks.checkSession(conversion.result().json().path("spec"), running)
                : List.of())
        .plusNotes(
            oldKind.isApache()
                ? namespaceChecks.snapshotsOf(inSession ? request.name() : cluster)
                : List.of());
  }

  private OldDefaults operatorsDefaults(ObjectNode resource) {
    if (!oldKind.isApache()) {
      return OldDefaults.unknown(List.of());
    }
    ApacheConfigMap given = request.apacheConfig();
    return given != null
        ? given.defaultsFor(oldKind, new Document(old.title(), resource), client.getNamespace())
        : OldDefaults.unknown(
            List.of(
                "The Apache operator's own defaults under kubernetes.operator., such as periodic savepoints, and its logging are not carried. To carry or list them, "
                    + ApacheConfigMap.ADVICE
                    + "."));
  }
}
