package dev.baton.submitter.restore;

import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;

/**
 * Has a task that takes over from several others import their databases' files. By default Flink
 * copies them key by key, so that the downtime of scaling in grows with the state.
 *
 * <p>On Flink 2.2 and 2.3, it turns on these options under {@code state.backend.rocksdb}, each
 * unless the user has set it:
 *
 * <ul>
 *   <li>{@code use-ingest-db-restore-mode}
 *   <li>{@code rescaling.use-delete-files-in-range}
 *   <li>{@code incremental-restore-async-compact-after-rescale}
 * </ul>
 */
public final class MergeByImport {
  /** Flink 1.20 ignores the import, and before 2.2 a compaction can fail it (FLINK-38415). */
  public static final String LAST_FLINK_WITHOUT = "2.1";

  private MergeByImport() {}

  /**
   * Only files that hold no key of another task can be imported. The last two options rid a
   * database of such keys after each rescale, which is safe only with {@link
   * QuietlyClosingBackend}.
   *
   * @param effective the cluster's options, with the job's over them; those that are set stay
   */
  public static void addTo(Configuration job, ReadableConfig effective) {
    Stream.of(
            "use-ingest-db-restore-mode",
            "rescaling.use-delete-files-in-range",
            "incremental-restore-async-compact-after-rescale")
        .map(name -> ConfigOptions.key("state.backend.rocksdb." + name).booleanType())
        .map(option -> option.defaultValue(true))
        .forEach(option -> job.set(option, effective.get(option)));
  }
}
