package dev.baton.operator.dependent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.api.config.BaseConfigurationService;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class InformersTest {
  /** {@code dev/bench fleet 2000} restarts the operator, which runs out of heap without pages. */
  @Test
  void aFleetsConfigMapsAreListedInSmallPages() {
    Config unused = new ConfigBuilder(Config.empty()).withMasterUrl("http://127.0.0.1:1").build();
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(unused).build()) {
      var controller =
          new BaseConfigurationService(null, null, client).getConfigurationFor(new Idle());
      var context = new EventSourceContext<>(null, controller, client, FlinkDeployment.class);

      var informer =
          Informers.create(
              ConfigMap.class, Informers.BATON_OBJECTS, UnaryOperator.identity(), context);

      assertThat(informer.configuration().getInformerConfig().getInformerListLimit())
          .isBetween(1L, 200L);
    }
  }

  private static final class Idle implements Reconciler<FlinkDeployment> {
    @Override
    public UpdateControl<FlinkDeployment> reconcile(
        FlinkDeployment resource, Context<FlinkDeployment> context) {
      return UpdateControl.noUpdate();
    }
  }
}
