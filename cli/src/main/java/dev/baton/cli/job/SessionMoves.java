package dev.baton.cli.job;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.baton.api.config.SharedMounts;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.job.Durability;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a session's upgrade does to the jobs that run on it.
 *
 * @param moves the jobs that go to its new cluster
 * @param finishFirst its batch jobs, for which the old cluster stays
 * @param cannotMove its jobs whose state is in no directory that outlives its pods
 * @param invalid its jobs whose own spec is refused
 * @param recreates whether the old cluster has to go before the new one starts
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SessionMoves(
    List<String> moves,
    List<String> finishFirst,
    List<String> cannotMove,
    List<String> invalid,
    @JsonIgnore boolean recreates) {
  public static final SessionMoves NONE = of(List.of(), SharedMounts.UNKNOWN, false);

  /** The mounts are those of the cluster that the jobs run on. */
  public static SessionMoves of(List<LiveJob> jobs, SharedMounts mounts, boolean recreates) {
    List<LiveJob> valid = jobs.stream().filter(job -> !isInvalid(job)).toList();
    return new SessionMoves(
        running(valid, run -> !isBatch(run) && Durability.canTakeStateAlong(run.storage(), mounts)),
        running(jobs, SessionMoves::isBatch),
        running(
            valid, run -> !isBatch(run) && !Durability.canTakeStateAlong(run.storage(), mounts)),
        running(jobs.stream().filter(SessionMoves::isInvalid).toList(), run -> !isBatch(run)),
        recreates);
  }

  public void print(PrintWriter out) {
    print(out, "These jobs move to the new cluster", moves);
    print(
        out,
        "These jobs have no state directory that outlives their pods, so they stay on the old cluster or, if stateless, start empty",
        cannotMove);
    print(out, "These jobs stay on the old cluster until their own spec is valid", invalid);
    print(out, "These batch jobs finish on the old cluster", finishFirst);
    if (recreates && !(cannotMove.isEmpty() && invalid.isEmpty())) {
      out.println(
          "  With the strategy Recreate, a job that stays has the upgrade called off, after the others have been stopped.");
    }
  }

  private static boolean isInvalid(LiveJob job) {
    return "InvalidSpec".equals(job.status().reason());
  }

  private static void print(PrintWriter out, String what, List<String> jobs) {
    if (!jobs.isEmpty()) {
      out.println("  " + what + ": " + String.join(", ", jobs));
    }
  }

  private static boolean isBatch(Run run) {
    return run.launch().checkpointing() == Checkpointing.NEVER;
  }

  private static List<String> running(List<LiveJob> jobs, Predicate<Run> kind) {
    return jobs.stream()
        .filter(
            job ->
                Optional.ofNullable(job.status().current())
                    .filter(run -> run.end() == null && kind.test(run))
                    .isPresent())
        .map(LiveJob::title)
        .toList();
  }
}
