package dev.baton.e2e.upgrade;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The manifests in examples/ work as they are, on storage of the test's own. */
@Full
class ExamplesIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @EnumSource(names = {"V1_20", "V2_2"})
  void runsWithoutWarnings(Flink flink) throws IOException {
    Manifest example =
        Manifest.parse(
                Files.readString(Cluster.ROOT.resolve("examples/ledger-" + flink.line() + ".yaml")))
            .with("/spec/podTemplate/spec/volumes/0/hostPath/path", sandbox.hostPath("test"));

    assertThat(sandbox.tryApply(example).err()).isEmpty();
    DeployedJob job = sandbox.job(example.name());
    Run run = job.awaitRunning();
    assertIntact(job).hasRuns("v1").startsEmpty(run).repeatsNothing();
  }
}
