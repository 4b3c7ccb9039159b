package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.migration.ApacheJob;
import java.time.Instant;
import java.util.Optional;

/** A job of the Apache operator. It is stopped by suspending it, and can be resumed. */
record ApacheOldJob() implements OldJob {
  @Override
  public StopState stopState(JsonNode resource) {
    ApacheJob job = ApacheJob.of(resource);
    if (job instanceof ApacheJob.Suspended suspended) {
      return new Stopped(suspended.savepoint());
    }
    return job instanceof ApacheJob.Running running && running.suspending()
        ? new Stopping()
        : new Running();
  }

  @Override
  public Optional<String> whyUnsafeToStop(JsonNode resource, boolean stateful) {
    if (!stateful) {
      return Optional.empty();
    }
    // The Apache operator would suspend a job that is not running with only its high-availability
    // records as state, which nothing else can read.
    return resource.at("/status/jobStatus/state").asText().equals("RUNNING")
        ? Optional.empty()
        : Optional.of("its job is not running, so it can take no savepoint");
  }

  @Override
  public ObjectNode stopPatch(JsonNode resource, boolean stateful) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch
        .withObject("/spec/job")
        .put("state", "suspended")
        .put("upgradeMode", stateful ? "savepoint" : "stateless");
    return patch;
  }

  @Override
  public Optional<String> restartPatch() {
    return Optional.of(
        "{\"spec\":{\"job\":{\"state\":\"running\",\"initialSavepointPath\":\"SAVEPOINT\",\"savepointRedeployNonce\":"
            + Instant.now().getEpochSecond()
            + "}}}");
  }
}
