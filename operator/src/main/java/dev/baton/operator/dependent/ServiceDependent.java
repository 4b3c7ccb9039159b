package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.status.Cluster;
import dev.baton.operator.render.UnversionedManifests;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A Service for each cluster's JobManager, and the resource's REST Service. Their selector, ports
 * and type are kept as desired. Their addresses stay as Kubernetes assigned them.
 */
final class ServiceDependent extends OwnedDependent<Service, FlinkDeployment> {
  ServiceDependent() {
    super(Service.class);
  }

  @Override
  List<Service> desiredObjects(Inputs inputs) {
    List<Service> desired = new ArrayList<>();
    inputs.clusters().forEach(cluster -> desired.addAll(ofCluster(inputs, cluster)));
    if (!inputs.awaitsMigration()) {
      restService(inputs).ifPresent(desired::add);
    }
    return desired;
  }

  private static List<Service> ofCluster(Inputs inputs, Cluster cluster) {
    return inputs
        .state()
        .rendered(cluster)
        .map(ClusterObjects::service)
        .map(List::of)
        .orElseGet(
            () ->
                inputs.own(Service.class, cluster).stream()
                    .filter(service -> !isRestService(inputs, service))
                    .toList());
  }

  private static Optional<Service> restService(Inputs inputs) {
    Service stored =
        inputs
            .cached(Service.class)
            .filter(service -> isRestService(inputs, service))
            .findFirst()
            .orElse(null);
    if (stored != null && !inputs.owns(stored)) {
      // An earlier resource of the same name left it behind, and it must be deleted first.
      return Optional.empty();
    }
    Service plain =
        servingCluster(inputs)
            .flatMap(inputs.state()::rendered)
            .map(ClusterObjects::restService)
            .orElse(null);
    if (plain == null) {
      // While no cluster is up, it stays, and so keeps its address.
      return Optional.ofNullable(stored);
    }
    UnversionedManifests manifests = inputs.unversionedManifests().orElse(null);
    if (manifests == null) {
      // While the spec is invalid, it follows the cluster and keeps what the last valid spec gave.
      return Optional.of(stored == null ? plain : withTargetOf(plain, stored));
    }
    // A Service cannot become or stop being headless, so for that it is deleted and created again.
    return Optional.of(manifests.restService(plain))
        .filter(wanted -> stored == null || headless(stored) == headless(wanted));
  }

  /** The REST Service moves to a new cluster only once the job has been seen there. */
  private static Optional<Cluster> servingCluster(Inputs inputs) {
    Integer number = inputs.status().servingCluster(run -> run.progress().seenAt() != null);
    List<Cluster> up = inputs.clustersThatAreUp();
    return up.stream()
        .filter(cluster -> Objects.equals(number, cluster.number()))
        .findFirst()
        .or(() -> up.stream().findFirst());
  }

  private static Service withTargetOf(Service plain, Service stored) {
    return stored
        .edit()
        .editSpec()
        .withSelector(plain.getSpec().getSelector())
        .withPorts(plain.getSpec().getPorts())
        .endSpec()
        .build();
  }

  private static boolean isRestService(Inputs inputs, Service service) {
    return service.getMetadata().getName().equals(inputs.owner().restServiceName());
  }

  private static boolean headless(Service service) {
    return "None".equals(service.getSpec().getClusterIP());
  }

  @Override
  boolean matches(Service stored, Service desired) {
    return hasLabels(stored, desired)
        && UserMetadata.matches(stored, desired)
        && routing(stored.getSpec()).equals(routing(desired.getSpec()));
  }

  @Override
  void change(Service stored, Service desired) {
    UserMetadata.change(stored, desired);
    ServiceSpec spec = stored.getSpec();
    spec.setSelector(desired.getSpec().getSelector());
    // Kubernetes keeps a node port that is left out, and drops it if the new type has none.
    spec.setPorts(desired.getSpec().getPorts());
    spec.setType(desired.getSpec().getType());
    spec.setPublishNotReadyAddresses(desired.getSpec().getPublishNotReadyAddresses());
  }

  @Override
  boolean isTakenOverFromApache() {
    return true;
  }

  /** The fields that Baton sets, without what the API server adds to them. */
  private static List<Object> routing(ServiceSpec spec) {
    return List.of(
        String.valueOf(spec.getType()),
        spec.getSelector(),
        spec.getPorts().stream().map(ServiceDependent::mapping).toList(),
        Boolean.TRUE.equals(spec.getPublishNotReadyAddresses()));
  }

  private static String mapping(ServicePort port) {
    Object target = port.getTargetPort() == null ? port.getPort() : port.getTargetPort().getValue();
    return port.getName() + ":" + port.getPort() + ":" + target;
  }
}
