package dev.baton.cli.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Run;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a session's upgrade does to the jobs that run on it.
 *
 * @param moves the jobs that go to its new cluster
 * @param finishFirst its batch jobs, for which the old cluster stays
 * @param cannotMove its jobs whose state is in no directory
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SessionMoves(List<String> moves, List<String> finishFirst, List<String> cannotMove) {
  public static final SessionMoves NONE = of(List.of());

  public static SessionMoves of(List<LiveJob> jobs) {
    return new SessionMoves(
        running(jobs, run -> !isBatch(run) && run.storage().recorded()),
        running(jobs, SessionMoves::isBatch),
        running(jobs, run -> !isBatch(run) && !run.storage().recorded()));
  }

  public void print(PrintWriter out) {
    print(out, "These jobs move to the new cluster", moves);
    print(
        out,
        "These jobs have no state directory, so they stay on the old cluster or, if stateless, start empty",
        cannotMove);
    print(out, "These batch jobs finish on the old cluster", finishFirst);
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
