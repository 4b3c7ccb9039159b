package dev.baton.operator.dependent;

import dev.baton.api.FlinkResource;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Sweep;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.ArrayList;
import java.util.List;

/** A Job for each submitter, and one for a sweeper. Kubernetes lets nobody edit a Job's pod. */
final class JobDependent<P extends FlinkResource> extends OwnedDependent<Job, P> {
  JobDependent() {
    super(Job.class);
  }

  @Override
  List<Job> desiredObjects(Inputs inputs) {
    List<Job> desired = new ArrayList<>();
    inputs.submitters().forEach(submitter -> desired.addAll(ofSubmitter(inputs, submitter)));
    inputs.unfinishedSweep().ifPresent(sweep -> desired.addAll(ofSweeper(inputs, sweep)));
    return desired;
  }

  /**
   * Once status names the attempt's pod, a Job that was deleted is not created again, because that
   * would run {@code main()} a second time.
   */
  private static List<Job> ofSubmitter(Inputs inputs, Inputs.Submitter submitter) {
    Attempt attempt = submitter.attempt();
    List<Job> stored = inputs.own(Job.class, Labels.ATTEMPT, attempt.number());
    if (!stored.isEmpty() || OwnObjects.boundPod(inputs.status(), attempt) != null) {
      return stored;
    }
    return inputs.manifests(submitter).stream()
        .map(manifests -> manifests.job(inputs.state().namespace()))
        .toList();
  }

  private static List<Job> ofSweeper(Inputs inputs, Sweep sweep) {
    return inputs
        .manifestsIfIncomplete(sweep)
        .map(manifests -> List.of(manifests.job(inputs.state().namespace())))
        .orElseGet(() -> inputs.own(Job.class, Labels.SWEEP, sweep.number()));
  }
}
