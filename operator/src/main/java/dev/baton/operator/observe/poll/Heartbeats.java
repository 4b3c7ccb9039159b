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

/**
 * Finds hung TaskManagers, from the heartbeats that their JobManager has had. A frozen process
 * passes its probe, and would write again if it woke after Flink has restarted its tasks elsewhere.
 * So one that falls behind the others counts as hung shortly before Flink would drop it.
 *
 * @param heard the processes that the JobManager has heard from at some time
 * @param hungAt for the processes that it does not hear from now, when they count as hung
 * @param doubtful whether the next poll has to ask again
 */
record Heartbeats(
    Instant readAt, Set<String> heard, Map<String, Instant> hungAt, boolean doubtful) {
  static final Heartbeats UNREAD = new Heartbeats(Instant.EPOCH, Set.of(), Map.of(), true);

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
    return hungAt.keySet().stream()
        .filter(process -> !readAt.isBefore(hungAt.get(process)))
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
    boolean late = false;
    for (TaskManager each : expected.taskManagers()) {
      Instant last = listed.get(each.address());
      boolean justRegistered = Instant.EPOCH.equals(last);
      // An earlier process in the same pod stays listed until its heartbeat times out.
      if (last == null || (!justRegistered && last.isBefore(each.startedAt()))) {
        boolean dropped = heard.contains(each.process());
        if (dropped) {
          nowHeard.add(each.process());
        }
        silent.put(
            each.process(), earliest(each, now.plus(dropped ? CONFIRMATION : expected.startUp())));
        continue;
      }
      nowHeard.add(each.process());
      if (!justRegistered) {
        Duration lag = Duration.between(last, newest);
        if (lag.compareTo(expected.interval().dividedBy(2)) > 0) {
          Duration left = expected.tolerance().minus(lag);
          silent.put(
              each.process(),
              earliest(
                  each,
                  now.plus(
                      hungAt.containsKey(each.process())
                          ? left
                          : Timeouts.longer(left, CONFIRMATION))));
        }
        late |= last.plus(expected.interval()).plusSeconds(2).isBefore(now);
      }
    }
    return new Heartbeats(now, Set.copyOf(nowHeard), Map.copyOf(silent), late || !silent.isEmpty());
  }

  private Instant earliest(TaskManager taskManager, Instant time) {
    Instant known = hungAt.get(taskManager.process());
    return known != null && known.isBefore(time) ? known : time;
  }
}
