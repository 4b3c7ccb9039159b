package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.decide.model.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the upgrades in flight, and serves those that wait in the order of their arrival. A turn
 * lasts for as long as its deployment has two clusters and does not wait for a person.
 *
 * <p>A move off a drained node, a session's upgrade, and a rescale for which the autoscaler stops
 * the job each need a turn too. A session job needs none, and neither does a resume. The queue is
 * only in memory, so a new leader forms it anew.
 */
public final class UpgradeLimiter {
  /**
   * How long a stalled upgrade keeps its turn. That slows the spread of a bad change to many
   * deployments, without keeping the others waiting for ever.
   */
  static final Duration STALLED_LIMIT = Duration.ofMinutes(5);

  private final int limit;

  /** Those of the waiting whose node is being drained. They cannot wait long, and so come first. */
  private final Set<String> draining = new LinkedHashSet<>();

  private final Set<String> holders = new HashSet<>();
  private final Map<String, Runnable> waiting = new LinkedHashMap<>();

  /** The turns that an earlier leader gave to resources that have had no pass in this process. */
  private final Set<String> unclaimed = new HashSet<>();

  private @Nullable Instant restoredAt;

  /** A limit of 0 is none. */
  public UpgradeLimiter(int limit) {
    this.limit = limit == 0 ? Integer.MAX_VALUE : limit;
  }

  /**
   * Before the first turn is given, counts those that an earlier leader gave. If such a resource is
   * deleted before its first pass, its turn is taken back after a while.
   */
  void restore(Supplier<Stream<? extends FlinkResource>> all, Instant now) {
    List<String> vanished = List.of();
    synchronized (this) {
      if (restoredAt == null) {
        all.get()
            .filter(resource -> inFlight(resource.statusOrNew(), now))
            .forEach(resource -> unclaimed.add(resource.getMetadata().getUid()));
        holders.addAll(unclaimed);
        restoredAt = now;
      } else if (now.isAfter(restoredAt.plus(STALLED_LIMIT))) {
        vanished = List.copyOf(unclaimed);
      }
    }
    vanished.forEach(this::leave);
  }

  /**
   * Whether this one may begin an upgrade. A new leader counts every upgrade in flight, also those
   * that needed no turn, and what is over the limit does not carry over to a next upgrade.
   */
  synchronized boolean mayBegin(String uid) {
    return held(uid) && holders.size() <= limit;
  }

  synchronized boolean held(String uid) {
    unclaimed.remove(uid);
    return holders.contains(uid);
  }

  /** Returns whether it is this one's turn. If not, it is woken when that comes. */
  synchronized boolean ask(String uid, boolean drains, Runnable wake) {
    if (holders.size() > limit) {
      holders.remove(uid);
    }
    if (holders.size() < limit && waiting.isEmpty()) {
      holders.add(uid);
    } else if (!holders.contains(uid)) {
      waiting.putIfAbsent(uid, wake);
      if (drains) {
        draining.add(uid);
      }
    }
    return holders.contains(uid);
  }

  /**
   * Ends the turn, or the wait for one, unless the status shows an upgrade in flight that holds it.
   */
  void settle(String uid, FlinkDeploymentStatus status, Instant now) {
    if (!inFlight(status, now) || !held(uid)) {
      leave(uid);
    }
  }

  void leave(String uid) {
    List<Runnable> next = new ArrayList<>();
    synchronized (this) {
      waiting.remove(uid);
      draining.remove(uid);
      unclaimed.remove(uid);
      holders.remove(uid);
      while (!waiting.isEmpty() && holders.size() < limit) {
        String first = (draining.isEmpty() ? waiting.keySet() : draining).iterator().next();
        draining.remove(first);
        holders.add(first);
        next.add(waiting.remove(first));
      }
    }
    next.forEach(Runnable::run);
  }

  public synchronized int inFlight() {
    return holders.size();
  }

  public synchronized int waiting() {
    return waiting.size();
  }

  private static boolean inFlight(FlinkDeploymentStatus status, Instant now) {
    return status.clusters().size() > 1
        && !Reason.AWAITING_PROMOTION.text().equals(status.reason())
        // Its second cluster is one that a dropped upgrade has left, and that is ending.
        && !Reason.WAITING_FOR_TURN.text().equals(status.reason())
        && status
            .condition(StatusCondition.STALLED)
            .filter(stalled -> now.isAfter(stalled.lastTransitionTime().plus(STALLED_LIMIT)))
            .isEmpty();
  }
}
