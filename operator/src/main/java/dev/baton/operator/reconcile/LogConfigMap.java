package dev.baton.operator.reconcile;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;

/**
 * Holds a log that is to outlive its pod. It has none of Baton's labels, so no dependent resource
 * deletes it before its owner goes.
 */
final class LogConfigMap {
  private LogConfigMap() {}

  static ConfigMap of(HasMetadata owner, String name, Map<String, String> data) {
    ConfigMap log =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(owner.getMetadata().getNamespace())
            .withName(name)
            .endMetadata()
            .withData(data)
            .build();
    log.addOwnerReference(owner);
    return log;
  }
}
