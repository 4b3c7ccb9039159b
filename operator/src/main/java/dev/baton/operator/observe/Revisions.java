package dev.baton.operator.observe;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.render.Labels;
import dev.baton.operator.revision.Revision;
import dev.baton.operator.revision.RevisionRecords;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The revisions that can be rendered: those on record, and the spec's if it is valid. */
public final class Revisions {
  private final Map<String, Known> known = new HashMap<>();
  private final Map<List<String>, List<String>> differences = new HashMap<>();

  private record Known(Revision revision, EffectiveSpec effective, Redaction redaction) {}

  /**
   * A revision is read once, and remembered while it is on record or in use, so that a deleted
   * record can be written again. A record outranks the spec: it holds the defaults of its day.
   */
  void refresh(OwnObjects objects, @Nullable Revision spec, Set<String> inUse) {
    Set<String> wanted = new HashSet<>(inUse);
    for (ControllerRevision record : objects.revisions()) {
      String id = record.getMetadata().getLabels().get(Labels.REVISION);
      if (id != null
          && objects.owns(record)
          && (inUse.contains(id) || (spec != null && spec.id().equals(id)))
          && !known.containsKey(id)) {
        RevisionRecords.read(record).ifPresent(this::learn);
      }
    }
    if (spec != null) {
      wanted.add(spec.id());
      if (!known.containsKey(spec.id())) {
        learn(spec);
      }
    }
    if (known.keySet().retainAll(wanted)) {
      differences.clear();
    }
  }

  public Optional<Revision> find(String id) {
    return Optional.ofNullable(known.get(id)).map(Known::revision);
  }

  Redaction redaction(String id) {
    return Optional.ofNullable(known.get(id)).map(Known::redaction).orElse(Redaction.STRICT);
  }

  Map<String, RevisionView> views(@Nullable Run current) {
    Known running = current == null ? null : known.get(current.attempt().version().revision());
    Map<String, RevisionView> views = new HashMap<>();
    known.forEach(
        (id, each) -> {
          EffectiveSpec spec = each.effective();
          List<String> changed =
              running == null || running.equals(each)
                  ? List.of()
                  : differences.computeIfAbsent(
                      List.of(id, running.revision().id()),
                      pair -> each.revision().changedFields(running.revision()));
          int slots =
              (int)
                  Math.min(
                      Integer.MAX_VALUE,
                      (long) spec.taskManager().replicas() * spec.slotsPerTaskManager());
          views.put(
              id,
              new RevisionView(
                  slots,
                  spec.savepointDirectory().or(spec::checkpointDirectory).orElse(null),
                  changed));
        });
    return views;
  }

  /** The revisions that the status refers to. */
  public static Set<String> inUse(FlinkDeploymentStatus status) {
    Set<String> ids = new HashSet<>();
    status.clusters().forEach(cluster -> ids.add(cluster.revision()));
    if (status.current() != null) {
      ids.add(status.current().attempt().version().revision());
    }
    if (status.fallback() != null) {
      ids.add(status.fallback().run().attempt().version().revision());
    }
    return ids;
  }

  private void learn(Revision revision) {
    EffectiveSpec effective = revision.effective();
    known.put(revision.id(), new Known(revision, effective, Redaction.of(effective)));
  }
}
