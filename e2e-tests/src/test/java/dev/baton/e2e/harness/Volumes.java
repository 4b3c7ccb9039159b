package dev.baton.e2e.harness;

/** Persistent volumes on a sandbox's directories, since the local cluster has no provisioner. */
public record Volumes(Sandbox sandbox) {

  /** The storage class of this sandbox's volumes for one purpose. */
  public String storageClass(String purpose) {
    return sandbox.namespace() + "-" + purpose;
  }

  /**
   * Like a disk that was just formatted: it belongs to root, and the kubelet gives it to the pod's
   * {@code fsGroup}, which it does not do for a host path.
   */
  public void freshDisk(String directory, String purpose) {
    Cluster.run("chmod", "755", sandbox.directory(directory).toString()).require();
    provide(directory, storageClass(purpose), "ReadWriteOnce", "local");
  }

  /** A claim on a fresh disk. */
  public void freshClaim(String name) {
    freshDisk(name, name);
    claim(name, "ReadWriteOnce");
  }

  /** A claim on a directory that anyone may write to. */
  public void openClaim(String name, String mode) {
    provide(name, storageClass(name), mode, "hostPath");
    claim(name, mode);
  }

  /** A directory that anyone may write to, for a claim that names no storage class. */
  public void openDisk(String directory) {
    provide(directory, "", "ReadWriteOnce", "hostPath");
  }

  private void provide(String directory, String storageClass, String mode, String source) {
    String name = sandbox.namespace() + "-" + directory;
    sandbox.repairAfterwards(() -> Cluster.kubectl("delete", "pv", name, "--wait=false"));
    sandbox
        .applyYaml(
            """
            apiVersion: v1
            kind: PersistentVolume
            metadata: {name: %s}
            spec:
              storageClassName: "%s"
              capacity: {storage: 1Gi}
              accessModes: [%s]
              %s: {path: %s}
              nodeAffinity:
                required:
                  nodeSelectorTerms:
                    - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]
            """
                .formatted(
                    name, storageClass, mode, source, sandbox.hostPath(directory), Node.NAME))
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
