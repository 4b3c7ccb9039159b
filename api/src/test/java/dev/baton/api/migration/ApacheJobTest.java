package dev.baton.api.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApacheJobTest {
  @ParameterizedTest
  @CsvSource({
    "running,   running,   savepoint,  DEPLOYED,  RUNNING,  'Running[jobId=null, suspending=false]'",
    "suspended, running,   savepoint,  DEPLOYED,  RUNNING,  'Running[jobId=null, suspending=true]'",
    "running,   suspended, savepoint,  DEPLOYED,  FINISHED, 'Running[jobId=null, suspending=false]'",
    "suspended, suspended, savepoint,  UPGRADING, FINISHED, 'Running[jobId=null, suspending=true]'",
    "suspended, suspended, savepoint,  DEPLOYED,  FINISHED, 'Suspended[savepoint=s3://b/savepoint-1, stateless=false]'",
    "suspended, suspended, last-state, DEPLOYED,  FINISHED, 'Suspended[savepoint=null, stateless=false]'",
    "suspended, suspended, stateless,  DEPLOYED,  FINISHED, 'Suspended[savepoint=null, stateless=true]'"
  })
  void aPathCountsOnlyAfterAFinishedSuspensionWithASavepoint(
      String asked,
      String reconciled,
      String mode,
      String reconciliation,
      String job,
      String expected) {
    ObjectNode resource = JsonNodeFactory.instance.objectNode();
    resource.withObject("/spec/job").put("state", asked).put("upgradeMode", "savepoint");
    resource
        .withObject("/status/jobStatus")
        .put("state", job)
        .put("jobId", "../x")
        .put("upgradeSavepointPath", "s3://b/savepoint-1");
    resource
        .withObject("/status/reconciliationStatus")
        .put("state", reconciliation)
        .put(
            "lastReconciledSpec",
            "{\"spec\":{\"job\":{\"state\":\""
                + reconciled
                + "\",\"upgradeMode\":\""
                + mode
                + "\"}}}");

    assertThat(ApacheJob.of(resource)).hasToString(expected);
  }
}
