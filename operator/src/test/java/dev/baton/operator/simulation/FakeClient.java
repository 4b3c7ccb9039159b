package dev.baton.operator.simulation;

import dev.baton.api.FlinkStateSnapshot;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.NamespaceableResource;
import io.fabric8.kubernetes.client.dsl.RollableScalableResource;
import io.fabric8.kubernetes.client.dsl.ServiceResource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The Kubernetes client that the operator is given. It turns the fluent calls that the operator
 * makes into {@link ApiRequests}, and fails on any that it does not know.
 *
 * @param labels what a list is filtered by
 * @param involved the UID of the object whose events are listed
 */
record FakeClient(
    ApiRequests requests,
    Class<? extends HasMetadata> type,
    String namespace,
    String name,
    HasMetadata item,
    Predicate<Map<String, String>> labels,
    String involved)
    implements InvocationHandler {

  private static final Map<String, Class<? extends HasMetadata>> KINDS =
      Map.ofEntries(
          Map.entry("pods", io.fabric8.kubernetes.api.model.Pod.class),
          Map.entry("services", Service.class),
          Map.entry("configMaps", ConfigMap.class),
          Map.entry("resourceQuotas", ResourceQuota.class),
          Map.entry("namespaces", Namespace.class),
          Map.entry("events", Event.class),
          Map.entry("statefulSets", StatefulSet.class),
          Map.entry("deployments", Deployment.class),
          Map.entry("jobs", Job.class),
          Map.entry("ingresses", Ingress.class),
          Map.entry("genericKubernetesResources", GenericKubernetesResource.class));

  static KubernetesClient over(ApiRequests requests) {
    return new FakeClient(requests, null, null, null, null, labels -> true, null)
        .as(KubernetesClient.class);
  }

  @Override
  @SuppressWarnings("unchecked") // The client's signatures give these arguments their types.
  public Object invoke(Object proxy, Method method, Object[] args) {
    return switch (method.getName()) {
      case "getKubernetesSerialization" -> requests.serialization;
      case "v1", "apps", "batch", "network" -> as(method.getReturnType());
      case "resources" -> of((Class<? extends HasMetadata>) args[0]);
      case "inNamespace" ->
          new FakeClient(requests, type, (String) args[0], name, item, labels, involved)
              .as(MixedOperation.class);
      case "withName" ->
          new FakeClient(requests, type, namespace, (String) args[0], item, labels, involved)
              .as(resourceInterface());
      case "resource" -> about((HasMetadata) args[0]);
      case "withLabels" ->
          where(has -> has.entrySet().containsAll(((Map<?, ?>) args[0]).entrySet()));
      case "withLabelIn" ->
          where(has -> Arrays.asList((String[]) args[1]).contains(has.get(args[0])));
      case "withoutLabel" -> where(has -> !has.containsKey(args[0]));
      case "withField" ->
          args[0].equals("involvedObject.uid")
              ? new FakeClient(requests, type, namespace, name, item, labels, (String) args[1])
                  .as(MixedOperation.class)
              : proxy;
      case "withPropagationPolicy", "lockResourceVersion" -> proxy;
      case "get" -> type == Namespace.class ? null : requests.get(namespace, type, name);
      case "list" -> list();
      case "create", "createOr" -> requests.create(item, method.getName().equals("createOr"));
      case "update" -> requests.update(item);
      case "updateStatus" -> requests.updateStatus((FlinkStateSnapshot) item);
      case "patch" ->
          item instanceof FlinkStateSnapshot snapshot
              ? requests.patch(snapshot, (String) args[1])
              : requests.annotatePod(item, (String) args[1]);
      case "delete" -> {
        requests.delete(item);
        yield List.of();
      }
      case "raw" -> requests.raw((String) args[0], (String) args[2]);
      default -> {
        if (!KINDS.containsKey(method.getName())) {
          throw new AssertionError("The simulator does not know " + method);
        }
        yield of(KINDS.get(method.getName()));
      }
    };
  }

  private Object of(Class<? extends HasMetadata> kind) {
    return new FakeClient(requests, kind, null, null, null, labels, null).as(MixedOperation.class);
  }

  private Object about(HasMetadata object) {
    ObjectMeta metadata = object.getMetadata();
    return new FakeClient(
            requests,
            object.getClass(),
            metadata.getNamespace(),
            metadata.getName(),
            object,
            labels,
            null)
        .as(NamespaceableResource.class);
  }

  private Object where(Predicate<Map<String, String>> filter) {
    return new FakeClient(requests, type, namespace, name, item, labels.and(filter), involved)
        .as(MixedOperation.class);
  }

  private Class<?> resourceInterface() {
    return type == Service.class ? ServiceResource.class : RollableScalableResource.class;
  }

  @SuppressWarnings("unchecked") // Each list is given items of its own kind.
  private Object list() {
    List<?> items =
        requests.list(namespace, type, involved).stream()
            .filter(object -> labels.test(object.getMetadata().getLabels()))
            .toList();
    try {
      Object list = Class.forName(type.getName() + "List").getConstructor().newInstance();
      ((io.fabric8.kubernetes.api.model.KubernetesResourceList<HasMetadata>) list)
          .getItems()
          .addAll((List<HasMetadata>) items);
      return list;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private <T> T as(Class<T> face) {
    return face.cast(Proxy.newProxyInstance(face.getClassLoader(), new Class<?>[] {face}, this));
  }
}
