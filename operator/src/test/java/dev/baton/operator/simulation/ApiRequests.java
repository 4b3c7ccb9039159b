package dev.baton.operator.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.reconcile.LenientReading;
import dev.baton.operator.render.SnapshotManifests;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One operator process's calls to the API server, with all that can go wrong on the way. */
final class ApiRequests {
  /** One status in this many goes through real JSON, to show that it reads back as it was. */
  private static final int JSON_SAMPLE = 16;

  private static final KubernetesSerialization JSON = LenientReading.serialization();

  private static final Bodies BODIES = new Bodies();

  /** Passes bodies by reference, since writing and parsing JSON would take most of the time. */
  final KubernetesSerialization serialization = BODIES;

  private final OperatorProcess process;
  private int statusWrites;

  ApiRequests(OperatorProcess process) {
    this.process = process;
  }

  HasMetadata get(String namespace, Class<? extends HasMetadata> type, String name) {
    World world = beforeRead(namespace);
    HasMetadata found =
        world.bug == PlantedBug.CONFIRMS_STATUS_FROM_ITS_CACHE
                && FlinkResource.class.isAssignableFrom(type)
            ? process.caches(world).get(type, name)
            : world.api.get(type, name);
    if (world.bug == PlantedBug.EXPIRES_WHAT_SOMEONE_ASKED_FOR
        && found instanceof FlinkStateSnapshot) {
      found = Copies.of(found);
      found.getMetadata().getLabels().remove(SnapshotManifests.TRIGGER_TYPE);
    }
    // The operator edits only objects of Kubernetes' own kinds.
    return found == null
            || found instanceof CustomResource
            || found instanceof GenericKubernetesResource
        ? found
        : Copies.of(found);
  }

  List<? extends HasMetadata> list(
      String namespace, Class<? extends HasMetadata> type, String involved) {
    World world = beforeRead(namespace);
    if (type == Event.class) {
      return world.kubernetes.warningsAbout(involved);
    }
    return world.bug == PlantedBug.LISTS_PODS_FROM_ITS_CACHE
        ? process.caches(world).list(type)
        : world.api.list(type);
  }

  HasMetadata create(HasMetadata object, boolean orUpdate) {
    return write(
        object.getMetadata().getNamespace(),
        world -> {
          if (object instanceof Event event) {
            StatusLog.eventRecorded(world, event);
            return event;
          }
          if (orUpdate) {
            world.api.remove(object);
          }
          if (object instanceof FlinkStateSnapshot snapshot) {
            world.snapshots.operatorCreates(snapshot);
          }
          return world.api.create(object);
        });
  }

  HasMetadata update(HasMetadata object) {
    return write(object.getMetadata().getNamespace(), world -> world.api.update(object));
  }

  HasMetadata updateStatus(FlinkStateSnapshot snapshot) {
    return write(
        snapshot.getMetadata().getNamespace(),
        world ->
            world.api.edit(
                world.api.requireVersion(FlinkStateSnapshot.class, snapshot.getMetadata()),
                each -> each.setStatus(snapshot.getStatus())));
  }

  HasMetadata patch(FlinkStateSnapshot snapshot, String body) {
    Map<?, ?> patch = BODIES.unmarshal(body, Map.class);
    return write(
        snapshot.getMetadata().getNamespace(), world -> world.snapshots.patch(snapshot, patch));
  }

  HasMetadata annotatePod(HasMetadata pod, String patch) {
    JsonNode annotations = BODIES.unmarshal(patch, JsonNode.class).at("/metadata/annotations");
    return write(
        pod.getMetadata().getNamespace(),
        world -> {
          annotations
              .properties()
              .forEach(
                  each ->
                      world.kubernetes.annotatePod(
                          pod.getMetadata().getName(), each.getKey(), each.getValue().textValue()));
          return pod;
        });
  }

  void delete(HasMetadata object) {
    write(
        object.getMetadata().getNamespace(),
        world -> {
          if (object instanceof FlinkStateSnapshot snapshot) {
            world.snapshots.operatorDeletes(snapshot);
          }
          if (object instanceof io.fabric8.kubernetes.api.model.Pod) {
            world.kubernetes.deletePod(object.getMetadata().getUid(), false);
          } else {
            world.api.delete(object);
          }
          return null;
        });
  }

  /** A write of status, or the deletion of a pod. */
  String raw(String path, String text) {
    Object body = BODIES.unmarshal(text, Object.class);
    int start = path.indexOf("/namespaces/") + "/namespaces/".length();
    String namespace = path.substring(start, path.indexOf('/', start));
    if (body instanceof DeleteOptions options) {
      write(
          namespace,
          world -> {
            world.kubernetes.deletePod(
                options.getPreconditions().getUid(), options.getGracePeriodSeconds() == 0);
            return null;
          });
      return "";
    }
    Map<?, ?> update = (Map<?, ?>) body;
    return BODIES.asJson(
        write(
            namespace,
            world ->
                putStatus(
                    world,
                    update.get("kind").equals("FlinkSessionJob")
                        ? FlinkSessionJob.class
                        : FlinkDeployment.class,
                    (ObjectMeta) update.get("metadata"),
                    (FlinkDeploymentStatus) update.get("status"),
                    path.contains("dryRun"))));
  }

  private HasMetadata putStatus(
      World world,
      Class<? extends FlinkResource> type,
      ObjectMeta lock,
      FlinkDeploymentStatus sent,
      boolean dryRun) {
    if (world.faults.statusForbidden) {
      throw ApiServer.refusal(HttpURLConnection.HTTP_FORBIDDEN, "status may not be written");
    }
    FlinkResource stored = world.api.get(type, lock.getName());
    if (stored == null
        || !stored.getMetadata().getUid().equals(lock.getUid())
        || (world.bug != PlantedBug.WRITES_WITHOUT_THE_LOCK
            && !stored.getMetadata().getResourceVersion().equals(lock.getResourceVersion()))) {
      world.reached.add(Situation.STATUS_CONFLICT);
      throw ApiServer.refusal(HttpURLConnection.HTTP_CONFLICT, "it has been modified");
    }
    if (dryRun) {
      return withStatus(stored, sent);
    }
    if (++statusWrites % JSON_SAMPLE == 0
        && !JSON.unmarshal(JSON.asJson(sent), FlinkDeploymentStatus.class).equals(sent)) {
      throw new AssertionError("This status does not read back as it was written: " + sent);
    }
    if (world.bug == PlantedBug.ACTS_BEFORE_THE_STATUS_WRITE) {
      world.time.after(0, () -> world.writeStatus(lock.getName(), sent));
      return withStatus(stored, sent);
    }
    world.writeStatus(lock.getName(), sent);
    if (world.faults.now(2)) {
      world.reached.add(Situation.STATUS_REPLY_LOST);
      throw lostReply(world);
    }
    return world.api.get(type, lock.getName());
  }

  @SuppressWarnings("unchecked") // Both kinds of resource have this status.
  private static HasMetadata withStatus(FlinkResource stored, FlinkDeploymentStatus status) {
    FlinkResource copy = Copies.of(stored);
    ((CustomResource<?, FlinkDeploymentStatus>) copy).setStatus(status);
    return copy;
  }

  private World beforeRead(String namespace) {
    process.requireAlive();
    World world = process.operator.world(namespace);
    if (world.faults.seldom()) {
      throw ApiServer.refusal(HttpURLConnection.HTTP_UNAVAILABLE, "the API server is busy");
    }
    world.kubernetes.reportPods();
    return world;
  }

  private HasMetadata write(String namespace, Function<World, HasMetadata> request) {
    World world = beforeRead(namespace);
    process.mayCrash(world);
    HasMetadata reply;
    try {
      reply = request.apply(world);
    } catch (KubernetesClientException refused) {
      throw refused;
    } catch (RuntimeException | AssertionError e) {
      // The operator would swallow it if this is one of the calls that no pass waits for.
      world.time.failWith(e);
      throw e;
    }
    if (world.faults.seldom()) {
      throw lostReply(world);
    }
    if (reply != null) {
      process.caches(world).ownWrite(reply);
    }
    return reply;
  }

  private static KubernetesClientException lostReply(World world) {
    world.log("fault", "the reply to a write is lost");
    return ApiServer.refusal(HttpURLConnection.HTTP_GATEWAY_TIMEOUT, "the request timed out");
  }

  /** Holds the one body that is on its way. */
  private static final class Bodies extends KubernetesSerialization {
    private Object body;

    @Override
    public <T> String asJson(T object) {
      body = object;
      return "{}";
    }

    @Override
    public <T> T unmarshal(String text, Class<T> type) {
      return type.cast(body);
    }

    @Override
    @SuppressWarnings("unchecked") // The copy has the class of its original.
    public <T> T clone(T object) {
      return (T) Copies.of((HasMetadata) object);
    }
  }
}
