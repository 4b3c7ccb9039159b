package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.migration.ApacheJob;
import java.time.Instant;
import java.util.Optional;

/** It is suspended, and can be resumed. */
record ApacheOldJob() implements OldJob {
  @Override
  public Standing standing(JsonNode resource) {
    ApacheJob job = ApacheJob.of(resource);
    if (job instanceof ApacheJob.Suspended suspended) {
      return new Stopped(suspended.savepoint());
    }
    return job instanceof ApacheJob.Running running && running.suspending()
        ? new Stopping()
        : new Running();
  }

  @Override
  public Optional<String> obstacle(JsonNode resource, boolean stateful) {
    if (!stateful) {
      return Optional.empty();
    }
    // The Apache operator would suspend any other from its HA records, which nothing else can read.
    return resource.at("/status/jobStatus/state").asText().equals("RUNNING")
        ? Optional.empty()
        : Optional.of("its job is not running, so it can take no savepoint");
  }

  @Override
  public ObjectNode stop(JsonNode resource, boolean stateful) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch
        .withObject("/spec/job")
        .put("state", "suspended")
        .put("upgradeMode", stateful ? "savepoint" : "stateless");
    return patch;
  }

  @Override
  public Optional<String> restart() {
    return Optional.of(
        "{\"spec\":{\"job\":{\"state\":\"running\",\"initialSavepointPath\":\"SAVEPOINT\",\"savepointRedeployNonce\":"
            + Instant.now().getEpochSecond()
            + "}}}");
  }
}
