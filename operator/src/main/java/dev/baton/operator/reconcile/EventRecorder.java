package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Notice;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports what happens to one resource in the log and in Kubernetes events, each thing once. */
final class EventRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);
  private static final int REMEMBERED = 32;
  private static final int MESSAGE_LIMIT = 2000;

  private final Wiring wiring;
  private final Set<String> recorded = new LinkedHashSet<>();

  EventRecorder(Wiring wiring) {
    this.wiring = wiring;
  }

  void record(FlinkResource resource, Decision decision, Instant now) {
    decision.notices().forEach(notice -> record(resource, notice, now));
  }

  void record(FlinkResource resource, Notice notice, Instant now) {
    // The name follows from the content, so that a restarted operator repeats nothing either.
    ObjectMeta metadata = resource.getMetadata();
    String content = metadata.getUid() + "/" + metadata.getGeneration() + "/" + notice;
    String hash =
        UUID.nameUUIDFromBytes(content.getBytes(StandardCharsets.UTF_8))
            .toString()
            .replace("-", "");
    String name = metadata.getName() + "." + hash.substring(0, 16);
    if (!recorded.add(name)) {
      return;
    }
    if (recorded.size() > REMEMBERED) {
      recorded.remove(recorded.iterator().next());
    }
    LOG.info(
        "{}/{}: {}: {}",
        metadata.getNamespace(),
        metadata.getName(),
        notice.reason(),
        notice.message());
    Event event = event(resource, name, notice, now);
    if (resource.isMarkedForDeletion()) {
      publish(event);
    } else {
      wiring.background().execute(() -> publish(event));
    }
  }

  private void publish(Event event) {
    try {
      wiring
          .client()
          .v1()
          .events()
          .inNamespace(event.getMetadata().getNamespace())
          .resource(event)
          .create();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        LOG.info(
            "Event {} was not stored: HTTP status {}", event.getMetadata().getName(), e.getCode());
      }
    }
  }

  private static Event event(FlinkResource resource, String name, Notice notice, Instant now) {
    ObjectMeta metadata = resource.getMetadata();
    String at = now.truncatedTo(ChronoUnit.SECONDS).toString();
    return new EventBuilder()
        .withNewMetadata()
        .withNamespace(metadata.getNamespace())
        .withName(name)
        .endMetadata()
        .withInvolvedObject(
            new ObjectReferenceBuilder()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withNamespace(metadata.getNamespace())
                .withName(metadata.getName())
                .withUid(metadata.getUid())
                .build())
        .withType(notice.warning() ? "Warning" : "Normal")
        .withReason(notice.reason())
        .withMessage(
            notice.message().length() > MESSAGE_LIMIT
                ? notice.message().substring(0, MESSAGE_LIMIT) + "…"
                : notice.message())
        .withNewSource()
        .withComponent("baton")
        .endSource()
        .withFirstTimestamp(at)
        .withLastTimestamp(at)
        .withCount(1)
        .build();
  }
}
