package dev.baton.operator.dependent;

import dev.baton.api.FlinkResource;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.RevisionRecords;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * A ControllerRevision for each revision that the status refers to, and the newest others as
 * history. A record is never edited.
 */
final class RevisionRecordDependent<P extends FlinkResource>
    extends OwnedDependent<ControllerRevision, P> {
  private static final int HISTORY_LIMIT = 10;

  RevisionRecordDependent() {
    super(ControllerRevision.class);
  }

  @Override
  List<ControllerRevision> desiredObjects(Inputs inputs) {
    Set<String> unrecorded = Revisions.inUse(inputs.status());
    List<ControllerRevision> newestFirst =
        inputs.own(ControllerRevision.class).stream()
            .sorted(Comparator.comparing(ControllerRevision::getRevision).reversed())
            .toList();
    List<ControllerRevision> records = new ArrayList<>();
    for (ControllerRevision record : newestFirst) {
      boolean inUse = unrecorded.remove(record.getMetadata().getLabels().get(Labels.REVISION));
      if (inUse || records.size() < HISTORY_LIMIT) {
        records.add(record);
      }
    }
    unrecorded.stream()
        .flatMap(id -> inputs.state().revisions().find(id).stream())
        .map(found -> RevisionRecords.write(inputs.owner(), found, inputs.status().sequence()))
        .forEach(records::add);
    return records;
  }

  /** A StatefulSet keeps ControllerRevisions of its own, and gives them its pods' labels. */
  @Override
  String labelSelector() {
    return super.labelSelector() + ",!controller.kubernetes.io/hash";
  }
}
