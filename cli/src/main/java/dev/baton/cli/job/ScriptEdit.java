package dev.baton.cli.job;

import dev.baton.api.spec.ConfigMapKeyRef;
import dev.baton.operator.observe.spec.ContentSource;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.revision.Contents;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A SQL script that its ConfigMap holds, or is about to hold, in another form than the job runs.
 *
 * @param configMap its name in a list of changes, such as configmap/orders
 */
public record ScriptEdit(String configMap, String running, String edited) {
  /** Empty unless the new spec takes its script from where the running revision took its own. */
  public static Optional<ScriptEdit> find(
      LiveJob job, List<ControllerRevision> records, Revision proposed, ContentSource contents) {
    ConfigMapKeyRef source = proposed.scriptSource().orElse(null);
    String running =
        records.stream()
            .flatMap(record -> RevisionRecords.read(record).stream())
            .filter(revision -> job.revision().equals(Optional.of(revision.id())))
            .filter(revision -> revision.scriptSource().equals(proposed.scriptSource()))
            .findFirst()
            .map(revision -> revision.contents().script())
            .orElse(null);
    if (source == null || running == null) {
      return Optional.empty();
    }
    String name = Objects.requireNonNull(source.name());
    return contents
        .configMap(name)
        .map(data -> data.texts().get(source.key()))
        .filter(edited -> !edited.equals(running))
        .map(edited -> new ScriptEdit(Contents.configMap(name), running, edited));
  }

  /** Without the scripts, which can hold passwords. */
  @Override
  public String toString() {
    return "An edit of " + configMap;
  }
}
