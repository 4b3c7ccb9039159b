package dev.baton.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Baton as it was at a commit of this repository, built once and kept in the lab's home. */
record EarlierRelease(String commit) {
  /** The steps of that commit's dev/install, without the example images that other tests use. */
  private static final String INSTALL =
      """
      set -euo pipefail
      cd "$0"
      source dev/common.sh
      use_local_cluster
      if [[ ! -f built ]]; then
        build
        dev/stage
        touch built
      fi
      tag=$(content_tag target/image)
      dev/cluster image "baton:$tag" java target/image '["java"]'
      install_chart baton "$tag" --force-conflicts
      """;

  /** Takes the place of the release that is installed, its CRDs included. */
  void install() throws IOException {
    Path home = Cluster.kubeconfig().getParent().resolveSibling("releases").resolve(commit);
    if (!Files.exists(home.resolve("built"))) {
      String archive = Files.createDirectories(home).resolve("source.tar").toString();
      Outcome exported =
          Cluster.run(
              "git", "-C", Cluster.ROOT.toString(), "archive", "--output=" + archive, commit);
      assertThat(exported.succeeded())
          .as(
              "the clone has commit %s (if it is shallow: git fetch --unshallow): %s",
              commit, exported.err())
          .isTrue();
      Cluster.run("tar", "-xf", archive, "-C", home.toString()).require();
    }
    Cluster.run("-u", "BATON_BUILT", "bash", "-c", INSTALL, home.toString()).require();
  }
}
