package dev.baton.cli.command;

import dev.baton.cli.job.LiveJob;
import dev.baton.cli.logs.ComponentLogs;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "logs",
    description =
        "Prints the logs of a job's pods, or of its last submitter that failed. A failing version comes first, and a session job gets only its own lines.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Logs implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin JobArgument target;

  enum Component {
    JOBMANAGER,
    TASKMANAGER,
    SUBMITTER
  }

  @Option(
      names = {"-c", "--component"},
      paramLabel = "COMPONENT",
      description =
          "jobmanager, taskmanager or submitter. Default: the submitter while main() fails, otherwise the JobManager.")
  @Nullable Component component;

  @Option(
      names = {"-f", "--follow"},
      description =
          "Go on, through upgrades and recoveries, until the job is suspended, finished or deleted.")
  boolean follow;

  @Option(
      names = {"-p", "--previous"},
      description = "Of the last process that crashed, even if its pod has gone.")
  boolean previous;

  @Option(names = "--tail", paramLabel = "LINES", description = "Only the last lines of each.")
  int tail = -1;

  @Override
  public void run() {
    LiveJob job = target.find(parent);
    boolean programFailed = programFailed(job);
    Component chosen =
        component != null
            ? component
            : programFailed && !follow ? Component.SUBMITTER : Component.JOBMANAGER;
    String label = chosen.name().toLowerCase(Locale.ROOT);
    ComponentLogs logs = new ComponentLogs(parent.terminal(), label);
    List<Pod> pods = logs.pods(job);
    printProblem(job);
    // The pod of a retry has not failed yet, so the stored log of the last failure says more.
    boolean stored =
        (showsSubmitter() && programFailed) || (chosen == Component.SUBMITTER && pods.isEmpty());
    if (stored && printStoredLog(job) && !follow) {
      return;
    }
    if (previous && chosen != Component.SUBMITTER) {
      pods = pods.stream().filter(Logs::hasRestarted).toList();
      if (pods.isEmpty()) {
        printCrashLog(job, label);
        return;
      }
    }
    if (pods.isEmpty() && !follow) {
      throw new CommandFailure(
          job.title() + " has no " + label + " that has started; see kubectl baton status");
    }
    logs.print(job, pods, tail, previous);
    if (follow && !previous) {
      follow(job, logs);
    }
  }

  private void follow(LiveJob job, ComponentLogs logs) {
    try {
      logs.follow(job, this::printProblem);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean programFailed(LiveJob job) {
    return "ProgramFailed".equals(job.status().reason());
  }

  private boolean showsSubmitter() {
    return component == null || component == Component.SUBMITTER;
  }

  /** A version that has failed may have no pods any more, or never have had any that started. */
  private void printProblem(LiveJob job) {
    if (job.statusIsCurrent() && job.status().error() != null) {
      parent.terminal().err().println(job.status().reason() + ": " + job.message());
    }
  }

  private static boolean hasRestarted(Pod pod) {
    return Pods.main(pod).filter(status -> status.getRestartCount() > 0).isPresent();
  }

  /**
   * A cluster whose JobManager has crashed is replaced, and its pods take their logs with them.
   *
   * <p>For a session job this is the log of the session's process, with the lines of all its jobs.
   */
  private void printCrashLog(LiveJob job, String label) {
    Map<String, String> kept =
        stored(job, job.ownerOfPods().crashLogName(label))
            .orElseThrow(
                () ->
                    new CommandFailure(
                        job.title()
                            + " has no "
                            + label
                            + " that has crashed; leave out --previous"));
    printStored(
        "The process in pod "
            + kept.get("pod")
            + " "
            + kept.get("exit")
            + " at "
            + kept.get("at")
            + ".",
        kept);
  }

  private boolean printStoredLog(LiveJob job) {
    Optional<Map<String, String>> kept = stored(job, Owner.of(job.resource()).failureLogName());
    kept.ifPresent(
        log -> printStored("The submitter of attempt " + log.get("attempt") + " failed.", log));
    return kept.isPresent();
  }

  private Optional<Map<String, String>> stored(LiveJob job, String name) {
    return Optional.ofNullable(
            parent.client().configMaps().inNamespace(job.namespace()).withName(name).get())
        .map(ConfigMap::getData);
  }

  private void printStored(String heading, Map<String, String> kept) {
    parent.terminal().err().println(heading + " This is the end of its log.");
    List<String> lines = kept.getOrDefault("log", "").lines().toList();
    lines.stream()
        .skip(tail < 0 ? 0 : Math.max(0, lines.size() - tail))
        .forEach(parent.terminal().out()::println);
  }
}
