package dev.baton.operator.autoscale;

import dev.baton.api.config.AutoscalerPolicy;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Bottleneck;
import dev.baton.api.status.JobSize;
import dev.baton.api.status.ScalingFloor;
import dev.baton.api.status.ScalingKind;
import dev.baton.api.status.ScalingStep;
import dev.baton.operator.autoscale.Topology.Vertex;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says which size a job's load calls for. It needs two intervals between samples. */
final class Advisor {
  /** The time in which a grown job should clear its backlog. */
  private static final Duration QUICK_CATCH_UP = Duration.ofSeconds(30);

  /** The longest such time, for a backlog that would otherwise take over twice the demand. */
  private static final Duration SLOW_CATCH_UP = Duration.ofMinutes(30);

  /** After a withdrawn step, an overload has to last longer for this time. */
  private static final Duration SPIKES_REMEMBERED = Duration.ofMinutes(15);

  /** A growth waits so many times its time of confirmation for a sample that confirms it. */
  private static final int MOST_CONFIRMATIONS = 3;

  private final Autoscaling state;
  private final LoadHistory history;
  private final Topology topology;
  private final Limits limits;
  private final AutoscalerPolicy policy;
  private final Instant now;
  private final Load recent;
  private final Sizing sizing;

  /** A size that would be better than the present one. */
  record Advice(ScalingKind kind, JobSize size, String why, @Nullable Bottleneck bottleneck) {}

  Advisor(Autoscaling state, LoadHistory history, Limits limits, Instant now) {
    this.state = state;
    this.history = history;
    this.limits = limits;
    this.now = now;
    topology = history.topology();
    policy = limits.policy();
    recent =
        history.loadOver(
            policy.windows().metrics().orElse(LoadHistory.SAMPLE_INTERVAL.multipliedBy(2)), policy);
    sizing = new Sizing(topology, recent, limits, state.ceilings(), now);
  }

  Load recent() {
    return recent;
  }

  Sizing sizing() {
    return sizing;
  }

  /** Takes what {@link #overloaded} has found. */
  Optional<Advice> advice(List<Vertex> overloaded) {
    // A job that has been given a size and shows other slots would get the same again.
    return growth(overloaded)
        .or(this::fit)
        .or(this::shrinkage)
        .filter(advice -> !advice.size().equals(state.chosen()));
  }

  /** The vertices that have been unable to keep up for long enough, the worst first. */
  List<Vertex> overloaded() {
    Duration window = policy.windows().metrics().orElse(null);
    Instant withdrawnAt = state.withdrawnAt();
    int intervals =
        withdrawnAt != null && now.isBefore(withdrawnAt.plus(SPIKES_REMEMBERED)) ? 6 : 2;
    List<Load> loads = window == null ? history.lastLoads(intervals, policy) : List.of(recent);
    if (window == null ? loads.size() < intervals : !history.covers(window)) {
      return List.of();
    }
    double max = policy.utilization().max();
    List<Vertex> overloaded = new ArrayList<>(needMoreThan(recent, max));
    loads.forEach(load -> overloaded.retainAll(needMoreThan(load, max)));
    long busy = loads.stream().takeWhile(load -> isReallyBusy(load, max)).count();
    if (busy == loads.size() || (window == null && isNeverIdle(intervals))) {
      return overloaded;
    }
    if (window != null || busy < loads.size() - 1) {
      return List.of();
    }
    // The load may have risen within the oldest interval, which the job then spent partly idle.
    Load oldest = loads.get(loads.size() - 1);
    Map<String, Double> work = oldest.work(oldest::demand);
    return overloaded.stream().filter(vertex -> Load.utilization(work, vertex) > max).toList();
  }

  /** One interval is too short to show this of a vertex that takes seconds for a record. */
  private boolean isNeverIdle(int intervals) {
    Load load = history.loadOver(LoadHistory.SAMPLE_INTERVAL.multipliedBy(intervals), policy);
    return topology.vertices().stream().anyMatch(vertex -> load.busy(vertex) >= 1);
  }

  /**
   * A larger growth than the step's, if its size would be overloaded at once. The first samples can
   * understate a load, as when Kafka's source has yet to fetch.
   */
  Optional<Advice> largerThan(ScalingStep step) {
    JobSize planned = step.to();
    if (step.kind() != ScalingKind.GROW || planned == null) {
      return Optional.empty();
    }
    return keepsUp(planned, recent)
        ? Optional.empty()
        : growth(overloaded()).filter(advice -> advice.size().slots() > planned.slots());
  }

  /**
   * Whether a step that is still called for may interrupt the job. An average would still show a
   * spike that is over, and so would the demand that is assumed between two fetches of Kafka's
   * source.
   */
  boolean confirms(ScalingStep step) {
    return step.kind() != ScalingKind.GROW
        || (history.last().backlogsAreFresh()
            && !needMoreThan(history.lastLoads(1, policy).get(0), lowerLimit()).isEmpty())
        || now.isAfter(
            step.decidedAt().plus(limits.confirmation().multipliedBy(MOST_CONFIRMATIONS)));
  }

  /** Whether the load that a step was decided for has not passed. */
  boolean stillCallsFor(ScalingStep step) {
    Load load = lastSeconds();
    JobSize to = step.to();
    if (step.kind() == ScalingKind.GROW) {
      return isStillOverloaded();
    }
    if (step.kind() == ScalingKind.SHRINK && to != null) {
      return !load.isBlocked() && keepsUp(to, load);
    }
    return true;
  }

  /** Whether no vertex that gets another parallelism would be overloaded with it. */
  private boolean keepsUp(JobSize size, Load load) {
    Map<String, Double> work = load.work(load::demand);
    Map<String, Integer> sizes = size.parallelisms();
    return topology.vertices().stream()
        .allMatch(
            vertex -> {
              int after = sizes.getOrDefault(vertex.id(), vertex.parallelism());
              return after == vertex.parallelism()
                  || Load.utilization(work, vertex, after) <= policy.utilization().max();
            });
  }

  private boolean isStillOverloaded() {
    Load load = lastSeconds();
    return isReallyBusy(load, lowerLimit()) && !needMoreThan(load, lowerLimit()).isEmpty();
  }

  /** The limit is lower after the decision than for it, or noise would withdraw a step. */
  private double lowerLimit() {
    return (policy.utilization().target() + policy.utilization().max()) / 2;
  }

  private Load lastSeconds() {
    return history.loadOver(LoadHistory.SAMPLE_INTERVAL.multipliedBy(2), policy);
  }

  /** Demand counts only if some vertex is really that busy, and not merely expected to be. */
  private boolean isReallyBusy(Load load, double limit) {
    return topology.vertices().stream()
        .anyMatch(vertex -> load.busy(vertex) >= Math.min(limit, 0.9));
  }

  private List<Vertex> needMoreThan(Load load, double limit) {
    // Without a backlog, the demand is what the job gets through, which never needs over all its
    // time.
    double threshold =
        load.origins().stream().allMatch(origin -> load.toldBacklog(origin) != null)
            ? limit
            : Math.min(limit, 0.95);
    Map<String, Double> work = load.work(load::demand);
    Map<String, Double> waiting = load.work(load::backlog);
    long allowedSeconds = policy.windows().lagThreshold().toSeconds();
    return topology.vertices().stream()
        .filter(
            vertex ->
                Load.utilization(work, vertex) > threshold
                    || (allowedSeconds > 0
                        && Load.utilization(waiting, vertex)
                            > allowedSeconds * (1 - Load.utilization(work, vertex))))
        .sorted(Comparator.comparingDouble(vertex -> -Load.utilization(work, vertex)))
        .toList();
  }

  private Optional<Advice> growth(List<Vertex> overloaded) {
    if (overloaded.isEmpty() || !isStillOverloaded() || sizing.exceedsQuota()) {
      return Optional.empty();
    }
    Load last =
        policy.windows().metrics().isPresent() ? recent : history.lastLoads(1, policy).get(0);
    JobSize size =
        sizing.sizeFor(sizing.attainableWork(recent, origin -> neededRate(origin, last)), true);
    Map<String, Integer> sizes = size.parallelisms();
    Map<String, Double> work = recent.work(recent::demand);
    // Only the vertex that holds the others back makes a step worth its pause.
    return overloaded.stream()
        .filter(vertex -> recent.busy(vertex) >= policy.utilization().target())
        .filter(
            vertex ->
                vertex.largestShare(sizes.getOrDefault(vertex.id(), 1))
                    < vertex.largestShare(vertex.parallelism()))
        .findFirst()
        .map(
            vertex ->
                new Advice(
                    ScalingKind.GROW,
                    size,
                    Load.utilization(work, vertex) > policy.utilization().max()
                        ? "'%s' needs %d%% of its time for the records that arrive."
                            .formatted(
                                vertex.name(), Math.round(100 * Load.utilization(work, vertex)))
                        : "'%s' is too slow to work off the backlog.".formatted(vertex.name()),
                    new Bottleneck(
                        vertex.id(),
                        vertex.parallelism(),
                        recent.throughput(vertex) / recent.busy(vertex))));
  }

  /** The records a second that the job must be able to take from an origin. */
  private double neededRate(Vertex origin, Load last) {
    // The earlier interval may hold the time before the rise, and a backlog may be reported in
    // bursts.
    double demand =
        Math.min(Math.max(recent.demand(origin), last.demand(origin)), 1.5 * recent.demand(origin));
    double atSwitch =
        recent.backlog(origin)
            + Math.max(0, demand - recent.throughput(origin)) * seconds(limits.preparation())
            + demand * seconds(limits.pause());
    double extra =
        policy
            .windows()
            .catchUp()
            .map(given -> given.isZero() ? 0 : atSwitch / seconds(given))
            .orElse(
                Math.max(
                    Math.min(atSwitch / seconds(QUICK_CATCH_UP), demand),
                    atSwitch / seconds(SLOW_CATCH_UP)));
    return Math.max(demand / policy.utilization().target(), demand + extra);
  }

  private Optional<Advice> fit() {
    if (!sizing.isMisfit()) {
      return Optional.empty();
    }
    Load load = history.loadOver(LoadHistory.SMOOTHING, policy);
    JobSize size =
        sizing.sizeFor(
            sizing.attainableWork(
                load, origin -> load.demand(origin) / policy.utilization().target()),
            !sizing.exceedsQuota());
    int taskManagers = limits.taskManagersFor(size.slots());
    boolean helps =
        sizing.exceedsQuota()
            ? taskManagers < limits.taskManagers()
            : sizing.isBelowFloor()
                ? taskManagers > limits.taskManagers()
                : !size.equals(topology.size());
    String why =
        sizing.exceedsQuota()
            ? "The job has more TaskManagers than job.autoscaler.quota allows."
            : sizing.isBelowFloor()
                ? "job.autoscaler.schedule.min-slots asks for " + limits.floor(now) + " slots."
                : "A vertex is outside its bounds.";
    return helps ? Optional.of(new Advice(ScalingKind.FIT, size, why, null)) : Optional.empty();
  }

  private Optional<Advice> shrinkage() {
    return new LastingNeed(history, recent, limits)
        .after(limits.scaleDownWindow(state.earlyShrinks()))
        .flatMap(
            need -> {
              Map<String, Double> work = atKnownCapacities(need.work());
              if (!saves(sizing.slotsFor(work, false))) {
                return Optional.empty();
              }
              int least = state.floors().stream().mapToInt(ScalingFloor::slots).max().orElse(0);
              return Optional.of(sizing.sizeFor(work, false, least))
                  .filter(size -> saves(size.slots()))
                  .map(
                      size ->
                          new Advice(
                              ScalingKind.SHRINK,
                              size,
                              size.slots() + " slots " + need.why(),
                              null));
            });
  }

  /** Only whole TaskManagers are saved, and a few among many are not worth a pause. */
  private boolean saves(int slots) {
    return limits.taskManagersFor(slots) <= 0.9 * limits.taskManagers();
  }

  /** No subtask is expected to do more than it did when an earlier shrink had overloaded it. */
  private Map<String, Double> atKnownCapacities(Map<String, Double> work) {
    if (state.floors().isEmpty()) {
      return work;
    }
    Load load = history.loadOver(LoadHistory.SMOOTHING, policy);
    Map<String, Double> demand = load.flow(load::demand);
    Map<String, Double> raised = new HashMap<>(work);
    for (ScalingFloor floor : state.floors()) {
      Bottleneck known = floor.bottleneck();
      if (known != null && known.capacity() > 0) {
        double subtasks =
            demand.getOrDefault(known.vertex(), 0.0) / known.capacity() * known.parallelism();
        raised.merge(known.vertex(), subtasks / policy.utilization().target(), Math::max);
      }
    }
    return raised;
  }

  private static double seconds(Duration duration) {
    return duration.toMillis() / 1000.0;
  }
}
