package dev.baton.cli.job;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Run;
import dev.baton.api.status.Timeline;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observe.spec.ContentReader;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows one resource through a watch, so that no step is missed. */
public final class ResourceWatch {
  private ResourceWatch() {}

  /**
   * Tests each version of the resource, until the condition holds or throws.
   *
   * @param timeout null for none
   */
  public static <T extends HasMetadata> T until(
      KubernetesClient client, T resource, @Nullable Duration timeout, Predicate<T> done) {
    String title =
        resource.getKind().toLowerCase(Locale.ROOT) + "/" + resource.getMetadata().getName();
    BlockingQueue<Optional<T>> states = new LinkedBlockingQueue<>();
    long deadline = System.nanoTime() + (timeout == null ? Long.MAX_VALUE / 2 : timeout.toNanos());
    try (var informer =
        client
            .resource(resource)
            .inform(
                new ResourceEventHandler<>() {
                  @Override
                  public void onAdd(T state) {
                    states.add(Optional.of(state));
                  }

                  @Override
                  public void onUpdate(T old, T state) {
                    onAdd(state);
                  }

                  @Override
                  public void onDelete(T state, boolean unknown) {
                    states.add(Optional.empty());
                  }
                })) {
      if (informer.getStore().list().isEmpty()) {
        states.add(Optional.empty());
      }
      while (true) {
        Optional<T> next = states.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        T state =
            Optional.ofNullable(next)
                .orElseThrow(
                    () ->
                        new CommandFailure(
                            "timed out waiting for " + title + "; what was asked for goes on"))
                .orElseThrow(() -> new CommandFailure(title + " has been deleted"));
        if (done.test(state)) {
          return state;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CommandFailure("interrupted");
    }
  }

  /**
   * Prints each step of a job until the condition holds, and fails if the job stalls before that.
   */
  public static LiveJob follow(
      LiveJob job, PrintWriter out, @Nullable Duration timeout, Predicate<LiveJob> arrived) {
    long generation = job.resource().getMetadata().getGeneration();
    Instant began = Instant.now();
    StringBuilder shown = new StringBuilder();
    return new LiveJob(
        job.client(),
        until(
            job.client(),
            job.resource(),
            timeout,
            resource -> {
              LiveJob now = new LiveJob(job.client(), resource);
              if (!now.statusIsCurrent() || resource.getMetadata().getGeneration() < generation) {
                return false;
              }
              String step = String.format("%-10s %s", now.status().reason(), now.message());
              if (!step.contentEquals(shown)) {
                out.printf(
                    Locale.ROOT,
                    "%6.1fs  %s%n",
                    Duration.between(began, Instant.now()).toMillis() / 1000.0,
                    step);
                shown.replace(0, shown.length(), step);
              }
              if (now.stalled()) {
                throw new CommandFailure(
                    job.title()
                        + " has stalled with "
                        + now.status().reason()
                        + "; see kubectl baton status -n "
                        + job.namespace()
                        + " "
                        + job.title());
              }
              return arrived.test(now);
            }));
  }

  /** Waits until the operator has seen the job's spec, whatever it makes of it. */
  public static LiveJob toCurrentStatus(LiveJob job, @Nullable Duration timeout) {
    long generation = job.resource().getMetadata().getGeneration();
    return new LiveJob(
        job.client(),
        until(
            job.client(),
            job.resource(),
            timeout,
            resource -> resource.statusOrNew().observedGeneration() >= generation));
  }

  /**
   * Gives the operator time to notice new data in what spec.upgradeOnChange names. It polls those
   * objects, so a job can still be Ready just after one was edited.
   */
  public static LiveJob toCurrentData(LiveJob job, PrintWriter out, @Nullable Duration timeout) {
    Run run = job.status().current();
    if (job.ownSpec().upgradeOnChange() == null
        || !job.statusIsCurrent()
        || !job.status().ready()
        || (run != null
            && (run.end() != null || run.launch().checkpointing() == Checkpointing.NEVER))) {
      return job;
    }
    Duration noticed = ContentReader.INTERVAL.plusSeconds(5);
    Duration limit = timeout == null ? noticed : Timeouts.shorter(noticed, timeout);
    out.println("Waiting up to " + limit.toSeconds() + " s for new data to be noticed.");
    try {
      return new LiveJob(
          job.client(),
          until(job.client(), job.resource(), limit, now -> !now.statusOrNew().ready()));
    } catch (CommandFailure stillReadyOrDeleted) {
      return job.readAgain().orElseThrow(() -> stillReadyOrDeleted);
    }
  }

  /** Follows a job until it is Ready, and then prints its final savepoint or its downtime. */
  public static LiveJob toReady(LiveJob job, PrintWriter out, @Nullable Duration timeout) {
    LiveJob ready = follow(job, out, timeout, now -> now.status().ready());
    Run run = ready.status().current();
    Run before = job.status().current();
    End end = run == null ? null : run.end();
    if (end != null && end.savepoint() != null) {
      out.println("Savepoint: " + end.savepoint());
    } else if (run != null
        && (before == null
            || before.attempt().number() != run.attempt().number()
            || before.progress().provenAt() == null)) {
      Timeline.of(run)
          .downtime()
          .ifPresent(downtime -> out.println("Downtime: " + Terminal.seconds(downtime)));
    }
    return ready;
  }
}
