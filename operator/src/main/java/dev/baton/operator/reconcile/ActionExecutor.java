package dev.baton.operator.reconcile;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observe.poll.Pollers;
import dev.baton.operator.remote.Http;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.snapshot.SnapshotWriter;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one resource's actions without waiting for them, and spaces out their repeats. */
final class ActionExecutor {
  private static final Logger LOG = LoggerFactory.getLogger(ActionExecutor.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(900);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

  private final Wiring wiring;
  private final Owner owner;
  private final Pollers pollers;
  private final Map<Action, Sent> sent = new HashMap<>();

  private record Sent(CompletableFuture<?> reply, Instant at, Duration pause) {}

  ActionExecutor(Wiring wiring, Owner owner, Pollers pollers) {
    this.wiring = wiring;
    this.owner = owner;
    this.pollers = pollers;
  }

  void run(List<Action> actions, Runnable confirm, Instant now) {
    sent.entrySet()
        .removeIf(
            entry ->
                !actions.contains(entry.getKey())
                    && now.isAfter(entry.getValue().at().plus(LONGEST_PAUSE)));
    for (Action action : actions) {
      Sent last = sent.get(action);
      if (last != null && (!last.reply().isDone() || now.isBefore(last.at().plus(last.pause())))) {
        continue;
      }
      confirm.run();
      LOG.debug("Sending {}", action);
      Duration pause = last == null ? FIRST_PAUSE : last.pause().multipliedBy(2);
      // The first try fails if the other side has closed a pooled connection, so there is a second.
      CompletableFuture<?> reply =
          send(action)
              .exceptionallyCompose(failure -> send(action))
              .whenComplete(
                  (done, failure) -> {
                    if (failure != null) {
                      LOG.info(
                          "{}/{}: {} failed: {}",
                          owner.namespace(),
                          owner.name(),
                          action.getClass().getSimpleName(),
                          failure.getCause() instanceof KubernetesClientException refused
                                  && refused.getStatus() != null
                              ? refused.getStatus().getMessage()
                              : Http.describe(failure));
                    }
                    pollers.pollAfter(action);
                  });
      sent.put(
          action, new Sent(reply, now, pause.compareTo(LONGEST_PAUSE) > 0 ? LONGEST_PAUSE : pause));
    }
  }

  private CompletableFuture<Object> send(Action action) {
    Optional<CompletableFuture<?>> reply;
    if (action instanceof Action.ToFlink call) {
      reply = pollers.jobManager(call.cluster()).map(flink -> wiring.flink().send(flink, call));
    } else if (action instanceof Action.ToSubmitter call) {
      reply =
          pollers
              .submitter(call.attempt())
              .map(submitter -> wiring.polling().submitters().send(submitter, call));
    } else if (action instanceof Action.ToSnapshot write) {
      // The executor has one thread, so a resource's writes arrive in order.
      reply =
          Optional.of(
              CompletableFuture.runAsync(
                  () -> new SnapshotWriter(wiring.client()).perform(owner, write),
                  wiring.background()));
    } else {
      reply = Optional.of(CompletableFuture.runAsync(() -> call(action), wiring.podCalls()));
    }
    return reply
        .orElseGet(() -> CompletableFuture.failedFuture(new IOException("its pod is not running")))
        .thenApply(done -> action);
  }

  private void call(Action action) {
    if (action instanceof Action.ForceDelete pod) {
      deletePod(pod.pod(), pod.uid(), 0L);
    } else if (action instanceof Action.DeletePod pod) {
      // A process that hangs would use up any grace period.
      deletePod(pod.pod(), pod.uid(), 1L);
    } else if (action instanceof Action.DeferCompactions request) {
      Duration atMost = request.atMost();
      annotatePod(
          request.pod(),
          Labels.DEFER_COMPACTIONS,
          atMost == null ? null : Long.toString(atMost.toSeconds()));
    } else if (action instanceof Action.RetryPods retry) {
      touch(retry.statefulSet());
    } else {
      new ApacheJobManager(wiring.client(), owner).delete();
    }
  }

  /** A null removes the annotation. */
  private void annotatePod(String name, String key, @Nullable String value) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.withObject("/metadata/annotations").put(key, value);
    // Given only a name, the client would first read the pod.
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withNamespace(owner.namespace())
            .withName(name)
            .endMetadata()
            .build();
    wiring.client().resource(pod).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }

  /** Any change makes the StatefulSet's controller try at once. */
  private void touch(String name) {
    KubernetesClient client = wiring.client();
    StatefulSet set =
        client.apps().statefulSets().inNamespace(owner.namespace()).withName(name).get();
    if (set != null) {
      set.getMetadata()
          .getAnnotations()
          .put("flink.baton.dev/retried-at", wiring.clock().instant().toString());
      client.resource(set).update();
    }
  }

  /** A StatefulSet gives the next pod the same name, so the deletion is tied to the UID. */
  private void deletePod(String name, String uid, long graceSeconds) {
    var options =
        new DeleteOptionsBuilder()
            .withGracePeriodSeconds(graceSeconds)
            .withNewPreconditions()
            .withUid(uid)
            .endPreconditions()
            .build();
    KubernetesClient client = wiring.client();
    client.raw(
        "/api/v1/namespaces/" + owner.namespace() + "/pods/" + name,
        "DELETE",
        client.getKubernetesSerialization().asJson(options));
  }
}
