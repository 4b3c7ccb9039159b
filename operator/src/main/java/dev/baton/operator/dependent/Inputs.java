package dev.baton.operator.dependent;

import dev.baton.api.config.Policy;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Retention;
import dev.baton.api.status.Sweep;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.SubmitterManifests;
import dev.baton.operator.render.SweeperManifests;
import dev.baton.operator.render.UnversionedManifests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the desired objects of one resource are worked out from in one pass.
 *
 * @param cached every object that is labelled with the resource's name. Some may be left from an
 *     earlier resource of that name, and those are never desired.
 */
public record Inputs(
    DependentState state, Decision decision, List<HasMetadata> cached, Instant now) {

  /** An attempt whose submitter should exist, and the cluster that it submits to. */
  record Submitter(Attempt attempt, Cluster cluster) {}

  FlinkDeploymentStatus status() {
    return decision.status();
  }

  Owner owner() {
    return state.owner();
  }

  /** The policy of the last valid spec. */
  Policy policy() {
    return new PolicySettings(Objects.requireNonNullElse(status().acceptedSettings(), Map.of()))
        .policy();
  }

  /** Retired clusters come first, so that a failure with a new object never delays a fence. */
  List<Cluster> clusters() {
    return status().clusters().stream()
        .sorted(Comparator.comparing(cluster -> cluster.state() != ClusterState.RETIRED))
        .toList();
  }

  List<Cluster> clustersThatAreUp() {
    return status().clusters().stream()
        .filter(cluster -> cluster.state() == ClusterState.UP)
        .toList();
  }

  List<Submitter> submitters() {
    List<Submitter> submitters = new ArrayList<>();
    for (Attempt attempt : Decision.submitters(status(), now)) {
      status()
          .clusterUnlessRetired(attempt.cluster())
          .ifPresent(cluster -> submitters.add(new Submitter(attempt, cluster)));
    }
    return submitters;
  }

  /** Empty if the record of the attempt's revision is lost. */
  Optional<SubmitterManifests> manifests(Submitter submitter) {
    Attempt attempt = submitter.attempt();
    return state
        .revisions()
        .submitterPlacement(owner(), submitter.cluster(), attempt.version().revision())
        .map(placement -> new SubmitterManifests(placement, attempt.number(), attempt.jobId()));
  }

  Optional<Sweep> unfinishedSweep() {
    return Optional.ofNullable(status().retention())
        .map(Retention::sweep)
        .filter(sweep -> !sweep.over());
  }

  /** Empty if all of the sweeper's objects exist, or if the record of its revision is lost. */
  Optional<SweeperManifests> manifestsIfIncomplete(Sweep sweep) {
    return own(HasMetadata.class, Labels.SWEEP, sweep.number()).size() == SweeperManifests.OBJECTS
        ? Optional.empty()
        : state
            .revisions()
            .sweeperPlacement(owner(), sweep.revision())
            .map(placement -> new SweeperManifests(placement, sweep));
  }

  /**
   * Empty while the spec is invalid, and for a check, which must take no job's address or traffic.
   */
  Optional<UnversionedManifests> unversionedManifests() {
    if (status().current() == null
        && status().acceptedSettings() != null
        && status().acceptedSettings().containsKey(PolicySettings.CHECK_AGAINST)) {
      return Optional.empty();
    }
    return state.revisions().spec().map(spec -> new UnversionedManifests(owner(), spec));
  }

  /**
   * Whether the Apache operator's job may still run. Its REST Service and its Ingress have the same
   * names as Baton's, and must serve that job until it has stopped.
   */
  boolean awaitsMigration() {
    return status().current() == null
        && (state.migrating() || Reason.MIGRATION_BLOCKED.text().equals(status().reason()));
  }

  boolean owns(HasMetadata object) {
    return owner().uid().equals(object.getMetadata().getLabels().get(Labels.OWNER_UID));
  }

  <R> Stream<R> cached(Class<R> type) {
    return cached.stream().filter(type::isInstance).map(type::cast);
  }

  <R extends HasMetadata> List<R> own(Class<R> type) {
    return cached(type).filter(this::owns).toList();
  }

  /** The resource's own objects that have this number in the label. */
  <R extends HasMetadata> List<R> own(Class<R> type, String label, int number) {
    return cached(type)
        .filter(object -> owns(object) && OwnObjects.number(object, label) == number)
        .toList();
  }

  /** A cluster's stored objects, without those of its submitters. */
  <R extends HasMetadata> List<R> own(Class<R> type, Cluster cluster) {
    return own(type, Labels.CLUSTER, cluster.number()).stream()
        .filter(object -> OwnObjects.number(object, Labels.ATTEMPT) == 0)
        .toList();
  }

  /** The resource's own object of the same kind and name. */
  Optional<HasMetadata> stored(HasMetadata desired) {
    return cached.stream()
        .filter(
            object ->
                object.getClass() == desired.getClass()
                    && object.getMetadata().getName().equals(desired.getMetadata().getName())
                    && owns(object))
        .findFirst();
  }

  /** Whether a pass with equal inputs has found that nothing needs to be written. */
  boolean areSettled() {
    return state.isSettledAt(summary());
  }

  /**
   * Only a Ready deployment is remembered as settled. A session job's objects also depend on its
   * session, which the summary does not cover.
   */
  void markSettled() {
    if (status().ready() && owner().session() == null) {
      state.settleAt(summary());
    }
  }

  private DependentState.Summary summary() {
    return new DependentState.Summary(
        status(),
        decision.children(),
        Decision.submitters(status(), now),
        cached.stream().map(object -> object.getMetadata().getResourceVersion()).sorted().toList());
  }
}
