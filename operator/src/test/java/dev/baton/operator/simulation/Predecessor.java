package dev.baton.operator.simulation;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.simulation.Program.Flaw;
import dev.baton.operator.simulation.Program.Volume;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import java.util.List;
import java.util.Map;

/** The job of an earlier resource of the same name, whose deletion has left its pods running. */
final class Predecessor {
  static final Program PROGRAM =
      new Program("r0", Flaw.NONE, Program.Kind.STREAMING, 0, Volume.USUAL);

  private Predecessor() {}

  static void createCluster(World world) {
    for (String component : List.of(Labels.JOB_MANAGER, Labels.TASK_MANAGER)) {
      StatefulSet set = new StatefulSet();
      set.setMetadata(ApiServer.metadata("earlier-" + component, null));
      Map<String, String> labels = Labels.of(new Owner(world.namespace, World.JOB, "earlier"));
      labels.put(Labels.COMPONENT, component);
      labels.put(Labels.CLUSTER, Integer.toString(Kubernetes.PREDECESSOR));
      set.getMetadata().setLabels(labels);
      set.setSpec(new StatefulSetSpec());
      set.getSpec().setReplicas(1);
      set.getSpec().setTemplate(new PodTemplateSpec(set.getMetadata(), null));
      world.api.create(set);
    }
  }

  static void submitJob(World world) {
    int cluster = Kubernetes.PREDECESSOR;
    Attempt attempt = new Attempt(0, cluster, "old", Purpose.START, new Version("r0", null, null));
    world.flink.submit(world.flink.reach(cluster), attempt, PROGRAM, null, false);
  }
}
