package dev.baton.e2e.platforms;

import dev.baton.e2e.harness.Cluster;
import dev.baton.testjob.TestJob;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Flink 2.2 and the test job in an image that belongs to the user {@code hadoop}, as Amazon EMR's
 * do. It does not know user 9999, who may neither write to Flink's directories nor enter the
 * working directory. It has a plugin to enable, {@code extra.jar}.
 */
final class OwnUserImage {
  private static final String NAME = "own-user:2.2";

  private static final String BUILD =
      """
      set -euo pipefail
      cluster=$1 layers=$2 jar=$3 name=$4
      work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT && cd "$work"
      mkdir -p etc opt/flink/{conf,log,opt,plugins,usrlib} hadoop archive
      printf 'root:x:0:0::/:/bin/bash\\nhadoop:x:999:1000::/hadoop:/bin/bash\\n' >etc/passwd
      printf 'root:x:0:\\nhadoop:x:1000:\\n' >etc/group
      cp "$jar" opt/flink/usrlib/test-job.jar
      cp "$jar" opt/flink/opt/extra.jar
      chmod -R a+rX,go-w etc opt && chmod 700 hadoop
      tar --owner=999 --group=1000 --numeric-owner -cf archive/top.tar etc opt hadoop
      cd archive && ln -s "$layers"/{java,flink-2.2}.tar .
      jq -n --arg arch "$(dpkg --print-architecture)" '{
        architecture: $arch, os: "linux",
        config: {User: "hadoop:hadoop", WorkingDir: "/hadoop",
          Env: ["PATH=/opt/flink/bin:/opt/java/bin:/usr/bin", "JAVA_HOME=/opt/java", "FLINK_HOME=/opt/flink"]},
        rootfs: {type: "layers", diff_ids: ($ARGS.positional | map("sha256:" + .))}}' \\
        --args $(cat "$layers"/{java,flink-2.2}.tar.sha256) "$(sha256sum top.tar | cut -c-64)" >config.json
      jq -n --arg name "$name" \\
        '[{Config: "config.json", RepoTags: [$name], Layers: ["java.tar", "flink-2.2.tar", "top.tar"]}]' >manifest.json
      "$cluster" load <(tar -ch -- *)
      """;

  private OwnUserImage() {}

  /** Loads it into the cluster, and returns its name. */
  static String load() throws URISyntaxException {
    Path built = Path.of(TestJob.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Cluster.run(
            "bash",
            "-c",
            BUILD,
            "build",
            Cluster.ROOT.resolve("dev/cluster").toString(),
            Cluster.kubeconfig().getParent().resolveSibling("layers").toString(),
            (Files.isDirectory(built) ? built.resolveSibling("test-job.jar") : built).toString(),
            NAME)
        .require();
    return NAME;
  }
}
