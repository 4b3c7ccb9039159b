package dev.baton.operator.observe.poll;

import dev.baton.operator.decide.model.Timeouts;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds hung TaskManagers, from the heartbeats that their JobManager has had. A frozen process
 * passes its probe, and would write again if it woke after Flink has restarted its tasks elsewhere.
 * So one that falls behind the others counts as hung shortly before Flink would drop it.
 *
 * <p>That is after {@code heartbeat.timeout} less two {@code heartbeat.interval}s, and no sooner
 * than half the timeout. If the only TaskManager hangs, or all do, none falls behind, so they count
 * as hung only once Flink has dropped them.
 *
 * @param heard the processes that the JobManager has heard from at some time
 * @param hungAt for the processes that it does not hear from now, when they count as hung
 * @param firstDueAt the same for those that have registered, and have sent no heartbeat yet
 * @param doubtful whether the next poll has to ask again
 */
record Heartbeats(
    Instant readAt,
    Set<String> heard,
    Map<String, Instant> hungAt,
    Map<String, Instant> firstDueAt,
    boolean doubtful) {
  static final Heartbeats UNREAD =
      new Heartbeats(Instant.EPOCH, Set.of(), Map.of(), Map.of(), true);

  private static final Duration READ_AT_REST = Duration.ofSeconds(15);

  /** Time for one more poll, since a JobManager that has paused finds every heartbeat late. */
  private static final Duration CONFIRMATION = Duration.ofSeconds(4);

  /** The process in a TaskManager's pod. */
  record TaskManager(String address, String process, Instant startedAt) {}

  /**
   * The TaskManagers of a cluster, its heartbeat's settings, and the time that each has to
   * register.
   */
  record Expected(
      List<TaskManager> taskManagers, Duration interval, Duration timeout, Duration startUp) {
    /** The job's own heartbeat may be up to an interval older, and ending a pod takes time too. */
    Duration tolerance() {
      return Timeouts.longer(timeout.minus(interval.multipliedBy(2)), timeout.dividedBy(2));
    }
  }

  /** The processes that were still silent at a reading after their time had run out. */
  Set<String> hung() {
    return Stream.concat(hungAt.entrySet().stream(), firstDueAt.entrySet().stream())
        .filter(due -> !readAt.isBefore(due.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toUnmodifiableSet());
  }

  boolean isDue(Instant now) {
    return doubtful || !now.isBefore(readAt.plus(READ_AT_REST));
  }

  /** Takes in the last heartbeat from each address, which is a time on the JobManager's clock. */
  Heartbeats next(Expected expected, Map<String, Instant> listed, Instant now) {
    Instant newest = listed.values().stream().max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
    Set<String> nowHeard = new HashSet<>();
    Map<String, Instant> silent = new HashMap<>();
    Map<String, Instant> registered = new HashMap<>();
    boolean late = false;
    for (TaskManager each : expected.taskManagers()) {
      String process = each.process();
      Instant last = listed.get(each.address());
      if (Instant.EPOCH.equals(last)) {
        registered.put(process, firstDueAt.getOrDefault(process, firstDue(expected, each, now)));
      } else if (last == null || last.isBefore(each.startedAt())) {
        // An earlier process in the same pod stays listed until its heartbeat times out.
        boolean dropped = heard.contains(process);
        if (dropped) {
          nowHeard.add(process);
        }
        silent.put(process, earliest(each, now.plus(dropped ? CONFIRMATION : expected.startUp())));
      } else {
        nowHeard.add(process);
        Duration lag = Duration.between(last, newest);
        if (lag.compareTo(expected.interval().dividedBy(2)) > 0) {
          Duration left = expected.tolerance().minus(lag);
          Duration wait = hungAt.containsKey(process) ? left : Timeouts.longer(left, CONFIRMATION);
          silent.put(process, earliest(each, now.plus(wait)));
        }
        late |= last.plus(expected.interval()).plusSeconds(2).isBefore(now);
      }
    }
    return new Heartbeats(
        now,
        Set.copyOf(nowHeard),
        Map.copyOf(silent),
        Map.copyOf(registered),
        late || !silent.isEmpty() || !registered.isEmpty());
  }

  /**
   * Flink lists a TaskManager's heartbeat as 0 until its first, and counts the timeout from when it
   * registered. That was after the last reading, and after the process started.
   */
  private Instant firstDue(Expected expected, TaskManager taskManager, Instant now) {
    Instant unlistedAt = readAt.isAfter(taskManager.startedAt()) ? readAt : taskManager.startedAt();
    Duration left = expected.tolerance().minus(Duration.between(unlistedAt, now));
    return now.plus(Timeouts.longer(left, expected.interval().plus(CONFIRMATION)));
  }

  private Instant earliest(TaskManager taskManager, Instant time) {
    Instant known = hungAt.get(taskManager.process());
    return known != null && known.isBefore(time) ? known : time;
  }
}
