package dev.baton.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.api.config.PodTemplates;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "logs",
    description = "Prints the logs of a job's pods, or of its last submitter that failed.")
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
      description = "Go on until the pods end.")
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
    boolean programFailed = "ProgramFailed".equals(job.status().reason());
    Component chosen =
        component != null ? component : programFailed ? Component.SUBMITTER : Component.JOBMANAGER;
    String label = chosen.name().toLowerCase(Locale.ROOT);
    List<Pod> pods =
        job.pods(label, false).stream()
            .filter(pod -> !"Pending".equals(pod.getStatus().getPhase()))
            .toList();
    // The pod of a retry has not failed yet, so the stored log of the last failure says more.
    if (chosen == Component.SUBMITTER
        && (pods.isEmpty() || (programFailed && !follow))
        && printStoredLog(job)) {
      return;
    }
    if (previous && chosen != Component.SUBMITTER) {
      pods = pods.stream().filter(Logs::hasRestarted).toList();
      if (pods.isEmpty()) {
        printCrashLog(job, label);
        return;
      }
    }
    printAll(job, label, pods);
  }

  private static boolean hasRestarted(Pod pod) {
    return Pods.main(pod).filter(status -> status.getRestartCount() > 0).isPresent();
  }

  /** A cluster whose JobManager has crashed is replaced, and its pods take their logs with them. */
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

  private void printAll(LiveJob job, String label, List<Pod> pods) {
    if (pods.isEmpty()) {
      throw new CommandFailure(
          job.title() + " has no " + label + " that has started; see kubectl baton status");
    }
    ExecutorService readers =
        follow ? Executors.newCachedThreadPool() : Executors.newSingleThreadExecutor();
    try {
      pods.stream()
          .map(pod -> CompletableFuture.runAsync(() -> print(pod, pods.size() > 1), readers))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      readers.shutdown();
    }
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

  private void print(Pod pod, boolean prefixed) {
    var container = parent.client().pods().resource(pod).inContainer(PodTemplates.MAIN_CONTAINER);
    var run = previous ? container.terminated() : container;
    var log = tail < 0 ? run : run.tailingLines(tail);
    String prefix = prefixed ? "[" + pod.getMetadata().getName() + "] " : "";
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                follow ? log.watchLog().getOutput() : log.getLogInputStream(), UTF_8))) {
      lines.lines().forEach(line -> parent.terminal().out().println(prefix + line));
    } catch (IOException | UncheckedIOException e) {
      throw new CommandFailure(
          "the log of " + pod.getMetadata().getName() + " broke off: " + e.getMessage());
    }
  }
}
