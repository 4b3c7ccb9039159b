package dev.baton.operator.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.status.PendingSnapshotResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The resource that objects belong to, and the source of their names. Running clusters are found by
 * these names, so they can never change.
 *
 * @param session the name of a session job's session
 */
public record Owner(String namespace, String name, String uid, @Nullable String session) {
  /** Leaves a StatefulSet's name within the 52 characters that its pods' labels allow. */
  private static final int NAME_LENGTH = 36;

  private static final int UID_LENGTH = 5;

  /** A FlinkDeployment. */
  public Owner(String namespace, String name, String uid) {
    this(namespace, name, uid, null);
  }

  public static Owner of(FlinkResource resource) {
    ObjectMeta metadata = resource.getMetadata();
    String session =
        resource instanceof FlinkSessionJob job
            ? Optional.ofNullable(job.getSpec()).map(FlinkSessionJobSpec::deploymentName).orElse("")
            : null;
    return new Owner(metadata.getNamespace(), metadata.getName(), metadata.getUid(), session);
  }

  /** The name of a cluster's ConfigMap and Service. */
  public String clusterName(int cluster) {
    return clusterPrefix() + cluster;
  }

  String clusterPrefix() {
    return baseName() + "-";
  }

  public String jobManagerName(int cluster) {
    return clusterName(cluster) + "-jm";
  }

  public String taskManagerName(int cluster) {
    return clusterName(cluster) + "-tm";
  }

  /** The name of an attempt's Job and ConfigMap. */
  public String submitterName(int attempt) {
    return baseName() + "-" + attempt + "-submitter";
  }

  /** The name of a sweep's Job and ConfigMap. */
  public String sweeperName(int sweep) {
    return baseName() + "-" + sweep + "-sweeper";
  }

  public String snapshotName(PendingSnapshotResource pending) {
    return baseName()
        + "-"
        + pending.occasion().name().toLowerCase(Locale.ROOT)
        + "-"
        + pending.serial();
  }

  public String revisionName(String revisionId) {
    return baseName() + "-" + revisionId;
  }

  /** The ConfigMap with the log of the last submitter that failed. */
  public String failureLogName() {
    return baseName() + "-failed-submitter";
  }

  /** The ConfigMap with the log of the last process of that component that crashed. */
  public String crashLogName(String component) {
    return baseName() + "-crashed-" + component;
  }

  public String restServiceName() {
    return name + "-rest";
  }

  /**
   * It includes a hash of the UID, so that a re-created resource never reuses its predecessor's
   * names.
   */
  private String baseName() {
    return name.substring(0, Math.min(name.length(), NAME_LENGTH)).replace('.', '-')
        + "-"
        + uidDigest();
  }

  private String uidDigest() {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(uid.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest).substring(0, UID_LENGTH);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }
}
