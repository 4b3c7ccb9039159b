package dev.baton.e2e.plugin;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Plugin;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual: its walk-through, its manifests and its values for the chart. */
@Full
class ManualIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void gettingStartedWorksAsWritten(@TempDir Path home) throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve("examples")).resolve("ledger-2.2.yaml"),
        Example.of(sandbox, "ledger-2.2").text());
    String kubeconfig =
        "KUBECONFIG=" + Files.copy(Cluster.kubeconfig(), home.resolve("kubeconfig"));
    Cluster.run(
            kubeconfig,
            "kubectl",
            "config",
            "set-context",
            "--current",
            "--namespace",
            sandbox.namespace())
        .require();
    String page = Files.readString(Cluster.ROOT.resolve("docs/getting-started.md"));
    DeployedJob job = sandbox.job("ledger");

    // What comes before this heading is dev/install.
    String script =
        blocks(page.substring(page.indexOf("## Run a job")), "sh").collect(Collectors.joining());
    String output =
        Cluster.run(
                "-C",
                home.toString(),
                kubeconfig,
                Plugin.path(),
                "bash",
                "-euo",
                "pipefail",
                "-c",
                script)
            .require();

    assertThat(output).contains("It restarts", "Downtime:", "ImagePullFailed");
    assertIntact(job).hasRuns("v1", "v2").repeatsNothing();
    assertThat(job.exists()).isFalse();
  }

  /** A block is a whole resource, a part of a FlinkDeployment, or values for the chart. */
  @Test
  void everyManifestIsAdmitted() throws IOException {
    String base = Example.of(sandbox, "ledger-2.2").text();
    List<String> blocks = new ArrayList<>();
    try (Stream<Path> pages = Files.list(Cluster.ROOT.resolve("docs"))) {
      for (Path page :
          Stream.concat(pages, Stream.of(Cluster.ROOT.resolve("README.md")))
              .filter(file -> file.toString().endsWith(".md"))
              .toList()) {
        blocks(Files.readString(page), "yaml").forEach(blocks::add);
      }
    }

    assertThat(blocks)
        .hasSizeGreaterThan(10)
        .allSatisfy(
            block -> {
              JsonNode first = Release.objects(block).get(0);
              if (first.has("apiVersion")) {
                sandbox.applyYaml(block, "--dry-run=server").require();
              } else if (first.has("spec")) {
                sandbox
                    .applyYaml(
                        Cluster.runWithInput(
                                base,
                                "kubectl",
                                "patch",
                                "--local",
                                "-f-",
                                "--type=merge",
                                "-ojson",
                                "-p",
                                first.toString())
                            .require(),
                        "--dry-run=server")
                    .require();
              } else {
                new Release(block).template("baton").require();
              }
            });
  }

  private static Stream<String> blocks(String page, String language) {
    return Pattern.compile("(?ms)^```" + language + "\\n(.*?)^```")
        .matcher(page)
        .results()
        .map(block -> block.group(1));
  }
}
