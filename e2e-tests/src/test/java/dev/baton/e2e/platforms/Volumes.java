package dev.baton.e2e.platforms;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Sandbox;

/** Persistent volumes on a sandbox's directories, since the local cluster has no provisioner. */
record Volumes(Sandbox sandbox) {

  /** The storage class of this sandbox's volumes for one purpose. */
  String storageClass(String purpose) {
    return sandbox.namespace() + "-" + purpose;
  }

  /**
   * Like a disk that was just formatted: it belongs to root, and the kubelet gives it to the pod's
   * {@code fsGroup}, which it does not do for a host path.
   */
  void freshDisk(String directory, String purpose) {
    Cluster.run("chmod", "755", sandbox.directory(directory).toString()).require();
    provide(directory, purpose, "ReadWriteOnce", "local");
  }

  /** A claim on a fresh disk. */
  void freshClaim(String name) {
    freshDisk(name, name);
    claim(name, "ReadWriteOnce");
  }

  /** A claim on a directory that anyone may write to. */
  void openClaim(String name, String mode) {
    provide(name, name, mode, "hostPath");
    claim(name, mode);
  }

  private void provide(String directory, String purpose, String mode, String source) {
    String name = sandbox.namespace() + "-" + directory;
    sandbox.repairAfterwards(() -> Cluster.kubectl("delete", "pv", name, "--wait=false"));
    sandbox
        .applyYaml(
            """
            apiVersion: v1
            kind: PersistentVolume
            metadata: {name: %s}
            spec:
              storageClassName: %s
              capacity: {storage: 1Gi}
              accessModes: [%s]
              %s: {path: %s}
              nodeAffinity:
                required:
                  nodeSelectorTerms:
                    - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]
            """
                .formatted(
                    name,
                    storageClass(purpose),
                    mode,
                    source,
                    sandbox.hostPath(directory),
                    Node.NAME))
        .require();
  }

  private void claim(String name, String mode) {
    sandbox
        .applyYaml(
            """
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: %s}
            spec: {storageClassName: %s, accessModes: [%s], resources: {requests: {storage: 1Gi}}}
            """
                .formatted(name, storageClass(name), mode))
        .require();
    sandbox.kubectl("wait", "pvc/" + name, "--for=jsonpath={.status.phase}=Bound", "--timeout=2m");
  }
}
