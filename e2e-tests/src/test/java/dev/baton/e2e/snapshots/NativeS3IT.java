package dev.baton.e2e.snapshots;

import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Slow;

/** The S3 plugin that came with Flink 2.3. */
@Full
@Slow
class NativeS3IT extends OnS3 {
  NativeS3IT() {
    super(Flink.V2_3, S3Plugin.NATIVE);
  }
}
