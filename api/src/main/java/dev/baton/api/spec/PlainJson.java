package dev.baton.api.spec;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * The JSON serialization with default settings. It is shared, because each instance caches
 * megabytes once it has converted a pod.
 */
public final class PlainJson {
  public static final KubernetesSerialization SHARED = new KubernetesSerialization();

  private PlainJson() {}
}
