package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the operator is told of a program that has more than one job. */
class SeveralJobsTest {
  @AfterEach
  void endRuns() {
    Run.endAll();
  }

  @Test
  void mainOutlivesAJobThatEndsAndItsSecondJobIsNamed() throws Exception {
    for (String mode : List.of("STREAMING", "BATCH")) {
      Run run = Run.holding("records=3", "then=executeAgain", "execution.runtime-mode=" + mode);
      assertThat(run.caller.state().at("/graph/keepsMain").asBoolean()).isTrue();
      assertThat(run.caller.state().at("/graph/traits/unboundedSources")).isEmpty();

      run.start(null);

      JsonNode state = await().until(run.caller::state, now -> now.path("mainEnded").asBoolean());
      assertThat(state.path("leftOut").asText()).contains("second job", "after 3 records");
      assertThat(run.counts()).containsExactly(1L, 2L, 3L);
    }
  }

  @Test
  void mainIsBusyUntilItHasTriedASecondJobBesideTheFirst() throws Exception {
    Run run = Run.holding("then=executeBeside").start(null);

    JsonNode state = await().until(run.caller::state, now -> !now.path("mainBusy").asBoolean());

    assertThat(state.path("leftOut").asText()).contains("second job");
  }

  @Test
  void aMainThatWaitsForAnEndlessJobHasNoOther() throws Exception {
    Run run = Run.holding().start(null);

    JsonNode state = await().until(run.caller::state, now -> !now.path("mainBusy").asBoolean());

    assertThat(state.path("leftOut").isNull()).isTrue();
    assertThat(state.path("mainEnded").asBoolean()).isFalse();
    assertThat(state.at("/graph/keepsMain").asBoolean()).isFalse();
    assertThat(state.at("/graph/traits/unboundedSources")).hasSize(1);
  }

  @Test
  void aLookUpShowsBeforeItRuns() throws Exception {
    assertThat(Run.holding("lookUp=3").caller.state().at("/graph/traits/collects").asBoolean())
        .isTrue();
    assertThat(Run.of("lookUp=" + Long.MAX_VALUE).caller.awaitFailure("MULTIPLE_JOBS"))
        .contains("executeAndCollect()");
  }
}
