package dev.baton.e2e.snapshots;

import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Slow;

/** The S3 plugin that Flink recommends for checkpoints. */
@Full
@Slow
class PrestoS3IT extends OnS3 {
  PrestoS3IT() {
    super(Flink.V2_2, S3Plugin.PRESTO);
  }
}
