package dev.baton.operator.observe;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.Policy;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Version;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Validator;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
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
  private static final FlinkDeploymentSpec BLANK =
      new KubernetesSerialization().unmarshal("{}", FlinkDeploymentSpec.class);

  static SpecReading of(FlinkDeployment resource, Defaults defaults) {
    long generation = resource.getMetadata().getGeneration();
    FlinkDeploymentSpec spec = resource.getSpec();
    if (spec == null) {
      String why =
          "This release of Baton cannot read the spec. Upgrade Baton to the release of its CRD";
      return new SpecReading(generation, null, why, Validator.readablePolicy(BLANK, defaults));
    }
    List<Finding> errors =
        Validator.validate(resource.getMetadata().getName(), spec, defaults).errors();
    if (!errors.isEmpty()) {
      String why = errors.stream().map(Finding::toString).collect(Collectors.joining(" "));
      // A mistake elsewhere in the spec must not undo a choice such as lostNodePolicy: Wait.

      return new SpecReading(generation, null, why, Validator.readablePolicy(spec, defaults));
    }
    Revision revision = Revision.of(spec, defaults);
    return new SpecReading(generation, revision, null, revision.effective().policy());
  }

  Intent intent(FlinkResource resource, FlinkDeploymentStatus status) {
    String uid = resource.getMetadata().getUid();
    String deletion = resource.getMetadata().getDeletionTimestamp();
    Instant deletedAt = deletion == null ? null : Instant.parse(deletion);
    Version running = status.current() == null ? null : status.current().attempt().version();
    if (revision == null) {
      return new Intent(uid, generation, deletedAt, null, invalid, policy);
    }
    Long redeploy =
        Optional.ofNullable(revision.spec().job())
            .map(JobSpec::savepointRedeployNonce)
            .orElse(null);
    if (running != null
        && redeploy != null
        && !redeploy.equals(running.savepointRedeployNonce())
        && policy.initialSavepointPath() == null) {
      return new Intent(
          uid,
          generation,
          deletedAt,
          null,
          "spec.job.savepointRedeployNonce is new, so spec.job.initialSavepointPath must name the state to start from",
          policy);
    }
    return new Intent(
        uid,
        generation,
        deletedAt,
        new Version(revision.id(), revision.spec().restartNonce(), redeploy),
        null,
        policy);
  }
}
