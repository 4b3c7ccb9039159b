package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.StatusCondition;
import dev.baton.api.status.Stop;
import dev.baton.operator.decide.Decider;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.dependent.DependentState;
import dev.baton.operator.dependent.Dependents;
import dev.baton.operator.dependent.HighAvailabilityConfigMaps;
import dev.baton.operator.metrics.JobMeter;
import dev.baton.operator.observation.Constraints;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observe.ApacheReader;
import dev.baton.operator.observe.Observer;
import dev.baton.operator.observe.RelatedResources;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the passes of one resource, one at a time. A pass observes, decides, stores the status, and
 * only then acts. Whatever this class remembers may be lost at any time, because all that matters
 * is in status.
 */
public final class ResourceReconciler<P extends FlinkResource> {
  private static final Logger LOG = LoggerFactory.getLogger(ResourceReconciler.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(20);
  private static final Duration EARLY_PASS = Duration.ofSeconds(4);

  /**
   * The longest time between two passes. A reconciler that stays idle for much longer is closed,
   * since its resource must be gone.
   */
  private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(1);

  private final Wiring wiring;
  private final Owner owner;
  private final Dependents<P> dependents;
  private final BiFunction<FlinkResource, Context<P>, RelatedResources> related;
  private final StatusStore store;
  private final Observer observer;
  private final DependentState dependentState;
  private final ActionExecutor actionExecutor;
  private final EventRecorder eventRecorder;
  private final ApacheReader apache;
  private final UpgradeLimiter turns;
  private final FailureLog failureLog;
  private final CrashLogs crashLogs;
  private final JobMeter meter;
  private final Runnable wake;
  private @Nullable String refusal;
  private boolean refusalReported;
  private int staleInARow;
  private @Nullable Instant sessionUnknownSince;
  private volatile Instant lastPass;

  /**
   * How a pass ended.
   *
   * @param again when to run the next pass if nothing happens before
   * @param mayBeRemoved whether the finalizer of a deleted resource may be removed
   */
  public record Result(Duration again, boolean mayBeRemoved) {}

  public ResourceReconciler(
      Wiring wiring,
      Dependents<P> dependents,
      BiFunction<FlinkResource, Context<P>, RelatedResources> related,
      LastCrdProbe lastProbe,
      P resource,
      Runnable wake) {
    this.wiring = wiring;
    this.owner = Owner.of(resource);
    this.dependents = dependents;
    this.related = related;
    store = new StatusStore(wiring.client(), wiring.clock(), resource, lastProbe);
    observer =
        new Observer(
            wiring.client(),
            wiring.polling(),
            wiring.sessions(),
            wiring.nodes(),
            wiring.defaults(),
            owner,
            wake);
    dependentState =
        new DependentState(wiring.client(), owner, observer.revisions(), wiring.installation());
    actionExecutor = new ActionExecutor(wiring, owner, observer.pollers());
    eventRecorder = new EventRecorder(wiring);
    apache = new ApacheReader(wiring.client(), owner);
    turns = wiring.turns();
    failureLog = new FailureLog(wiring, owner);
    crashLogs = new CrashLogs(wiring, owner, observer.revisions());
    meter = wiring.jobMetrics().open(resource, observer.pollers()::newestCheckpoint);
    this.wake = wake;
    lastPass = wiring.clock().instant();
  }

  public Result pass(P cached, Context<P> context) {
    Instant now = wiring.clock().instant().truncatedTo(ChronoUnit.MILLIS);
    lastPass = now;
    FlinkResource resource = store.begin(cached);
    if (resource.statusOrNew().equals(LenientReading.UNREADABLE_STATUS)
        && !resource.isMarkedForDeletion()) {
      LOG.warn(
          "{}/{}: its status was written by a newer Baton, so it is left alone",
          owner.namespace(),
          owner.name());
      return new Result(LONGEST_INTERVAL, false);
    }
    try {
      Result result = decideAndAct(resource, context, now);
      staleInARow = 0;
      refusalReported = false;
      return result;
    } catch (KubernetesClientException e) {
      // No condition can say this while the job is Ready, or if status is what may not be written.
      if (refused(e) && !refusalReported) {
        refusalReported = true;
        eventRecorder.record(resource, refusedNotice(e), now);
      }
      throw e;
    } catch (StaleResource e) {
      return new Result(FIRST_RETRY.multipliedBy(1L << Math.min(staleInARow++, 6)), false);
    }
  }

  private Result decideAndAct(FlinkResource resource, Context<P> context, Instant now) {
    OwnObjects objects = Dependents.cached(resource, context);
    Decision decision;
    boolean changed;
    Intent intent;
    try {
      FlinkDeploymentStatus status =
          resource.isMarkedForDeletion() ? store.stored() : store.status();
      intent = observer.intent(resource, status, objects, now);
      if (awaitsItsSession(now)) {
        return new Result(EARLY_PASS, false);
      }
      String notReconciled = status.clusters().isEmpty() ? null : observer.whySessionIsUnknown();
      decision =
          notReconciled != null
              ? Decider.refuse(intent, status, Reason.SESSION_UNAVAILABLE, notReconciled, now)
              : decide(
                  intent,
                  status,
                  observer.observe(
                      resource,
                      related.apply(resource, context),
                      intent,
                      status,
                      objects,
                      refusal,
                      now),
                  context,
                  now);
      deleteHighAvailabilityConfigMaps(status, decision);
      if (resource.isMarkedForDeletion()) {
        // The last savepoint's path must outlive the status, even if the operator dies right after
        // the write.
        eventRecorder.record(resource, decision, now);
      }
      changed =
          !decision.status().equals(status) && storeStatus(resource, status, decision.status());
    } catch (StatusNotStored e) {
      return reportOutdatedCrd(resource, objects, String.valueOf(e.getMessage()), now);
    }

    observer.follow(intent, decision.status(), objects, now);
    actionExecutor.run(decision.actions(), store::confirm, now);
    meter.follow(store.stored(), now);
    if (!decision.awaitsTurn()) {
      turns.settle(owner.uid(), decision.status(), now);
    }
    eventRecorder.record(resource, decision, now);
    Dependents.Failures failures =
        dependents.reconcile(
            context.getPrimaryResource(), context, decision, dependentState, store::confirm, now);
    // They are tried again with the next pass, within a minute.
    failures.incidental().stream()
        .filter(ResourceReconciler::refused)
        .forEach(e -> eventRecorder.record(resource, refusedNotice(e), now));
    return result(decision, changed, failures.essential(), now);
  }

  /** A turn is asked for only once the decision has shown that nothing else is missing. */
  private Decision decide(
      Intent intent,
      FlinkDeploymentStatus status,
      Observation seen,
      Context<P> context,
      Instant now) {
    failureLog.keep(context.getPrimaryResource(), seen);
    crashLogs.keep(context.getPrimaryResource(), status, seen, now);
    ApacheJob apacheJob = apache.read(intent, status, now);
    Constraints constraints =
        new Constraints(
            true,
            apacheJob,
            apacheJob instanceof ApacheJob.Suspended
                && new ApacheJobManager(wiring.client(), owner).remains(),
            Optional.ofNullable(intent.policy().rollout().checkAgainst())
                .flatMap(
                    name -> context.getPrimaryCache().get(new ResourceID(name, owner.namespace())))
                .map(FlinkResource::statusOrNew)
                .orElse(null),
            wiring.nodes().renewedAfter(seen.nodesToLeave()));
    // A session job's upgrade starts no cluster.
    if (owner.session() != null) {
      return wiring.decider().decide(intent, status, seen.withConstraints(constraints), now);
    }
    turns.restore(() -> context.getPrimaryCache().list(), now);
    Decision decision =
        wiring
            .decider()
            .decide(
                intent,
                status,
                seen.withConstraints(constraints.withTurn(turns.mayBegin(owner.uid()))),
                now);
    return decision.awaitsTurn() && turns.ask(owner.uid(), decision.status().drain() != null, wake)
        ? wiring.decider().decide(intent, status, seen.withConstraints(constraints), now)
        : decision;
  }

  /**
   * After a restart of the operator, a session job waits for its session's first pass, which wakes
   * it.
   */
  private boolean awaitsItsSession(Instant now) {
    if (observer.whySessionIsUnknown() == null) {
      sessionUnknownSince = null;
      return false;
    }
    sessionUnknownSince = Objects.requireNonNullElse(sessionUnknownSince, now);
    return now.isBefore(sessionUnknownSince.plus(LONGEST_INTERVAL));
  }

  /**
   * This must happen before status forgets a cluster, because nothing else records the cluster's
   * id.
   */
  private void deleteHighAvailabilityConfigMaps(FlinkDeploymentStatus before, Decision decision) {
    before.clusters().stream()
        .filter(
            cluster ->
                decision.children() == Children.REMOVE
                    || decision.status().cluster(cluster.number()).isEmpty())
        .forEach(
            cluster ->
                HighAvailabilityConfigMaps.delete(
                    wiring.client(), owner, cluster, observer.revisions()));
  }

  private static Notice refusedNotice(KubernetesClientException e) {
    return new Notice(
        true,
        "RequestRefused",
        "The API server refuses a request, and Baton retries: " + message(e));
  }

  /** Status is stored before anything is done, so that a crash loses nothing. */
  private boolean storeStatus(
      FlinkResource resource, FlinkDeploymentStatus before, FlinkDeploymentStatus decided) {
    FlinkDeploymentStatus after = store.storable(decided);
    if (after.equals(before)) {
      return false;
    }
    if (resource.isMarkedForDeletion()) {
      return storeIfPossible(after);
    }
    // The CRD is probed before the job is stopped and not afterwards, to keep the downtime short.
    boolean afterTheCheck = before.candidate() != null && before.candidate().checkedAt() != null;
    if (!afterTheCheck
        && (after.sequence() != before.sequence() || !Objects.equals(stop(after), stop(before)))) {
      store.probe();
    }
    store.write(after);
    return true;
  }

  /** A deletion needs no record but its timestamp, so it ends even if status cannot be written. */
  private boolean storeIfPossible(FlinkDeploymentStatus status) {
    try {
      store.write(status);
      return true;
    } catch (StatusNotStored e) {
      return false;
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      return false;
    }
  }

  /**
   * Reports that the CRD cannot store the status. If the CRD hides the record of the run itself, no
   * condition is written, so only the event and the log say so.
   */
  private Result reportOutdatedCrd(
      FlinkResource resource, OwnObjects objects, String message, Instant now) {
    FlinkDeploymentStatus stored = store.stored();
    long generation = resource.getMetadata().getGeneration();
    Decision refusal =
        Decider.refuse(
            observer.intent(resource, FlinkDeploymentStatus.NEW, objects, now),
            stored,
            Reason.CRD_OUTDATED,
            message,
            now);
    eventRecorder.record(resource, refusal, now);
    meter.follow(refusal.status(), now);
    boolean reported =
        stored
            .condition(StatusCondition.STALLED)
            .filter(condition -> Reason.CRD_OUTDATED.text().equals(condition.reason()))
            .isPresent();
    // Fields that the CRD only hides come back when it is updated, but a write would drop them for
    // good.
    if (!stored.lacksItsRun() && (!reported || stored.observedGeneration() != generation)) {
      store.writeLeniently(refusal.status());
    }
    return new Result(Duration.ofSeconds(10), false);
  }

  private Result result(
      Decision decision, boolean changed, List<KubernetesClientException> failures, Instant now) {
    String refusedBefore = refusal;
    refusal =
        failures.stream()
            .filter(ResourceReconciler::refused)
            .findFirst()
            .map(ResourceReconciler::message)
            .orElse(null);
    if (decision.children() == Children.REMOVE
        && failures.stream().allMatch(ResourceReconciler::refused)) {
      // No pod is left to wait for. The garbage collector deletes what Baton may not.
      return new Result(Duration.ZERO, true);
    }
    // A refusal's message may differ with every try, so only its start or end calls for another
    // pass.
    if (changed || (refusal == null) != (refusedBefore == null)) {
      return new Result(Duration.ZERO, false);
    }
    if (!failures.isEmpty()) {
      if (failures.stream().allMatch(e -> e.getCode() == HttpURLConnection.HTTP_CONFLICT)) {
        throw new StaleResource();
      }
      throw failures.get(0);
    }
    Instant latest =
        observer.needsEarlyPass()
            ? now.plus(EARLY_PASS)
            : observer.nextContentRead().orElse(now.plus(LONGEST_INTERVAL));
    Instant wakeAt = decision.wakeAt();
    return new Result(
        Duration.between(now, wakeAt != null && wakeAt.isBefore(latest) ? wakeAt : latest), false);
  }

  private static String message(KubernetesClientException e) {
    return String.valueOf(e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage());
  }

  private static boolean refused(KubernetesClientException e) {
    return e.getCode() == HttpURLConnection.HTTP_BAD_REQUEST
        || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
        || e.getCode() == 422;
  }

  private static @Nullable Stop stop(FlinkDeploymentStatus status) {
    return status.current() == null ? null : status.current().stop();
  }

  public boolean serves(P resource) {
    return owner.equals(Owner.of(resource));
  }

  boolean idleSince(Instant time) {
    return lastPass.isBefore(time);
  }

  public void close() {
    observer.close();
    meter.close();
    turns.leave(owner.uid());
  }
}
