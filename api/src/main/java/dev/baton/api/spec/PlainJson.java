package dev.baton.api.spec;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** The conversion that needs no setting. Each instance holds megabytes once it has met a pod. */
public final class PlainJson {
  public static final KubernetesSerialization SHARED = new KubernetesSerialization();

  private PlainJson() {}
}
