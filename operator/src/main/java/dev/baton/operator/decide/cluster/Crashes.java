package dev.baton.operator.decide.cluster;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.ProcessExit;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Describes how Flink's processes have died. */
public final class Crashes {
  /** An exit that is older than this explains nothing that happens now. */
  private static final Duration RECENT = Duration.ofMinutes(2);

  private Crashes() {}

  public static String describe(ProcessExit exit) {
    return (exit.outOfMemory() ? "ran out of memory, and was killed" : "ended")
        + " with exit code "
        + exit.code();
  }

  /** The most recent crash among these pods, as whole sentences. */
  static Optional<String> last(Draft draft, List<PodView> pods) {
    return pods.stream()
        .filter(
            pod ->
                pod.role() != PodView.Role.SUBMITTER
                    && pod.deletionDue() == null
                    && pod.lastExit() != null)
        .max(Comparator.comparing(pod -> exit(pod).at()))
        .filter(pod -> !draft.elapsed(exit(pod).at(), RECENT))
        .map(Crashes::report);
  }

  /** That crash as it follows another sentence; empty if there is none. */
  public static String suffix(Draft draft, List<PodView> pods) {
    return last(draft, pods).map(crash -> " " + crash).orElse("");
  }

  private static String report(PodView pod) {
    boolean jobManager = pod.role() == PodView.Role.JOB_MANAGER;
    return "The process in pod "
        + pod.name()
        + " "
        + describe(exit(pod))
        + " at "
        + exit(pod).at()
        + ". "
        + (exit(pod).outOfMemory()
            ? "Raise spec." + (jobManager ? "jobManager" : "taskManager") + ".resource.memory. "
            : "")
        + "Its log: kubectl baton logs NAME -p"
        + (jobManager ? "." : " -c taskmanager.");
  }

  private static ProcessExit exit(PodView pod) {
    return Objects.requireNonNull(pod.lastExit());
  }
}
