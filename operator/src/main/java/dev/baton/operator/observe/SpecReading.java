package dev.baton.operator.observe;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.Policy;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Version;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import dev.baton.api.validation.Validator;
import dev.baton.operator.decide.Ids;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.render.SnapshotManifests;
import dev.baton.operator.revision.Revision;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one generation of a spec says. It is validated here again, since the webhook may be off.
 *
 * @param revision null if the spec is invalid
 */
record SpecReading(
    long generation, @Nullable Revision revision, @Nullable String invalid, Policy policy) {
  private static final int LONGEST_ANNOTATION = 100;
  private static final FlinkDeploymentSpec BLANK =
      PlainJson.SHARED.unmarshal("{}", FlinkDeploymentSpec.class);

  static SpecReading of(FlinkDeployment resource, Defaults defaults) {
    long generation = resource.getMetadata().getGeneration();
    FlinkDeploymentSpec spec = resource.getSpec();
    if (spec == null) {
      return unreadable(generation, defaults);
    }
    return of(
        generation,
        spec,
        defaults,
        Validator.validate(resource.getMetadata().getName(), spec, defaults),
        Validator.readablePolicy(spec, defaults));
  }

  /**
   * @param host the session's revision that the job would start on, if there is one
   * @param latest the session's newest spec, whose operator options the job inherits
   */
  static SpecReading of(
      FlinkSessionJob resource, @Nullable Revision host, @Nullable Revision latest, Defaults own) {
    long generation = resource.getMetadata().getGeneration();
    FlinkSessionJobSpec spec = resource.getSpec();
    if (spec == null) {
      return unreadable(generation, own);
    }
    Defaults defaults = host == null ? own : host.defaults();
    Findings findings =
        Validator.validateSessionJob(
            resource.getMetadata().getName(), spec, host == null ? null : host.spec(), defaults);

    return of(
        generation,
        spec.own(),
        defaults,
        findings,
        Validator.readablePolicy(
            latest != null && findings.errors().isEmpty()
                ? latest.spec().hosting(spec.own())
                : spec.own(),
            defaults));
  }

  /** A mistake elsewhere in the spec must not undo a choice such as lostNodePolicy: Wait. */
  private static SpecReading of(
      long generation,
      FlinkDeploymentSpec spec,
      Defaults defaults,
      Findings findings,
      Policy policy) {
    return findings.errors().isEmpty()
        ? new SpecReading(generation, Revision.of(spec, defaults), null, policy)
        : new SpecReading(
            generation,
            null,
            findings.errors().stream().map(Finding::toString).collect(Collectors.joining(" ")),
            policy);
  }

  private static SpecReading unreadable(long generation, Defaults defaults) {
    String why =
        "This release of Baton cannot read the spec. Upgrade Baton to the release of its CRD";
    return new SpecReading(generation, null, why, Validator.readablePolicy(BLANK, defaults));
  }

  Intent intent(FlinkResource resource, FlinkDeploymentStatus status) {
    String uid = resource.getMetadata().getUid();
    String deletion = resource.getMetadata().getDeletionTimestamp();
    Instant deletedAt = deletion == null ? null : Instant.parse(deletion);
    String annotation = savepointAnnotation(resource);
    Version running = status.current() == null ? null : status.current().attempt().version();
    if (revision == null) {
      return new Intent(uid, generation, deletedAt, null, invalid, policy, annotation);
    }
    Long redeploy =
        Optional.ofNullable(revision.spec().job())
            .map(JobSpec::savepointRedeployNonce)
            .orElse(null);
    if (running != null
        && redeploy != null
        && !redeploy.equals(running.savepointRedeployNonce())
        && !policy.namesInitialState()) {
      return new Intent(
          uid,
          generation,
          deletedAt,
          null,
          "spec.job.savepointRedeployNonce is new, so spec.job.initialSavepointPath or spec.job.initialSnapshotName must name the state to start from",
          policy,
          annotation);
    }
    return new Intent(
        uid,
        generation,
        deletedAt,
        new Version(revision.id(), revision.spec().restartNonce(), redeploy),
        null,
        policy,
        annotation);
  }

  private static @Nullable String savepointAnnotation(FlinkResource resource) {
    String value =
        resource.getMetadata().getAnnotations().get(SnapshotManifests.SAVEPOINT_ANNOTATION);
    return value == null || value.length() <= LONGEST_ANNOTATION ? value : Ids.hex(value);
  }
}
