package dev.baton.submitter.storage;

import dev.baton.submitter.attempt.Attempt;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.core.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes what Flink's high availability keeps in storage for clusters that are gone for good.
 *
 * <p>Only a later submitter does this, so the directories of a resource's last two clusters outlive
 * it.
 */
public final class HighAvailabilityCleanup {

  private static final Logger LOG = LoggerFactory.getLogger(HighAvailabilityCleanup.class);

  private HighAvailabilityCleanup() {}

  /** Nothing depends on it, so a failure is only logged. The next submitter tries again. */
  public static void run(Attempt attempt, Configuration cluster) {
    String prefix = attempt.clusterPrefix();
    String root = cluster.get(HighAvailabilityOptions.HA_STORAGE_PATH);
    if (prefix == null || root == null) {
      return;
    }
    Pattern ours = Pattern.compile(Pattern.quote(prefix) + "[0-9]{1,9}");
    for (Path parent :
        Arrays.asList(
            new Path(root),
            new Path(root, "job-result-store"),
            new Path(root, "application-result-store"))) {
      try {
        for (Path records : StoredFiles.subdirectories(parent, ours)) {
          if (Integer.parseInt(records.getName().substring(prefix.length()))
              < attempt.oldestCluster()) {
            records.getFileSystem().delete(records, true);
          }
        }
      } catch (IOException | RuntimeException e) {
        LOG.warn("The records of retired clusters in {} cannot be deleted.", parent, e);
      }
    }
  }
}
