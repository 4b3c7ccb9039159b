package dev.baton.operator.decide;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SessionRole.Activity;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a session that is to be recreated and its jobs make of each other's status. */
class SessionRecreationTest {
  private static final SessionClusterRef HOST = new SessionClusterRef("session", 1, "s1");

  private final Scene job = new Scene();
  private final Scene session = new Scene();

  @Test
  void aJobCannotStopOnlyOnceItsSavepointsKeepFailing() {
    served().running();
    notServed();

    savepointFails();
    assertThat(activity()).isEqualTo(Activity.OTHER);
    savepointFails();
    savepointFails();

    assertThat(activity()).isEqualTo(Activity.CANNOT_STOP);
    job.after(ofMinutes(10));
    assertThat(activity()).as("during the next try").isEqualTo(Activity.OTHER);
  }

  @Test
  void theNextRecreationIsNotCalledOffForTheLastOnesFailures() {
    served().running();
    notServed();
    savepointFails();
    savepointFails();
    savepointFails();
    served().settle();

    notServed();

    assertThat(job.decision.actions()).singleElement().isInstanceOf(Action.Savepoint.class);
    assertThat(activity()).isEqualTo(Activity.OTHER);
  }

  @Test
  void aStoppedJobAwaitsTheSessionWhateverFailedBefore() {
    served().running().apply("v2").candidateIsKeptOut(PodProblem.Kind.REFUSED, false);
    job.after(ofMinutes(6));

    notServed().stopsWithSavepoint();

    assertThat(activity()).isEqualTo(Activity.AWAITS_SESSION);
  }

  @Test
  void aFinishedJobCountsUntilItsMainHasReturned() {
    served().running().mainSays(false, false, null).flinkSays("FINISHED", 1L);
    assertThat(activity()).isEqualTo(Activity.RUNS_BATCH);

    job.mainSays(true, false, null);

    assertThat(activity()).isEqualTo(Activity.OTHER);
  }

  @Test
  void aJobThatTurnsOutToBeSubmittedByHandCallsItOff() {
    recreationBegins();

    sessionSees(null, Activity.AWAITS_SESSION, 1).after(ofSeconds(31));

    assertThat(session.status.session().serving()).isEqualTo(1);
    assertThat(session.status.error()).contains("not recreated", "no FlinkSessionJob");
  }

  @Test
  void aJobThatFlinkStillCountsAfterASlowStopDoesNot() {
    recreationBegins().after(ofMinutes(8));

    sessionSees(null, Activity.AWAITS_SESSION, 1).after(ofSeconds(5));
    assertThat(session.status.error()).isNull();

    sessionSees(null, Activity.AWAITS_SESSION, 0);
    assertThat(session.status.session().open()).isEmpty();
    assertThat(session.status.session().next()).isNotNull();
  }

  /** It has waited for a batch job for an hour, and its one job has yet to stop. */
  private Scene recreationBegins() {
    session.strategy = UpgradeStrategy.RECREATE;
    session.sessionRole = new SessionRole.SessionCluster(List.of());
    session.apply("v1").sees(1, withJobs(0));
    sessionSees(1, Activity.RUNS_BATCH, 0).apply("v2").after(ofMinutes(60));
    assertThat(session.status.session().serving()).isEqualTo(1);
    sessionSees(1, Activity.OTHER, 0);
    assertThat(session.status.session().serving()).isNull();
    return session;
  }

  private Scene sessionSees(Integer belongsOn, Activity activity, int runningJobs) {
    session.sees(1, withJobs(runningJobs));
    session.sessionRole =
        new SessionRole.SessionCluster(
            List.of(new HostedJob("orders", belongsOn, List.of(), null, false, true, activity)));
    return session.settle();
  }

  private static ClusterView withJobs(int running) {
    return Scene.cluster(1, new FlinkView.Overview(2, 2, running, null));
  }

  private Scene served() {
    job.sessionRole = new SessionRole.SessionJob(HOST, List.of(HOST), "");
    return job;
  }

  private Scene notServed() {
    job.sessionRole = new SessionRole.SessionJob(null, List.of(HOST), "It is recreated.");
    return job.settle();
  }

  private void savepointFails() {
    job.triggerEnds(FlinkView.Trigger.State.FAILED, "Access denied").after(ofSeconds(16));
  }

  private Activity activity() {
    return HostedJob.of("orders", HOST.uid(), job.status, false).activity();
  }
}
