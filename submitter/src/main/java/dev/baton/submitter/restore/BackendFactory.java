package dev.baton.submitter.restore;

import java.io.IOException;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.util.DynamicCodeLoadingException;

/** Wraps a job's RocksDB backend, so that the size of its state adds little to a handover. */
public final class BackendFactory implements StateBackendFactory<StateBackend> {
  private static final ConfigOption<String> OWN_BACKEND =
      ConfigOptions.key("baton.backend.type").stringType().noDefaultValue();

  /**
   * Makes a job use it. The job has to carry Baton's jar.
   *
   * @param effective the cluster's options, with the job's over them
   */
  public static void addTo(Configuration job, ReadableConfig effective) {
    job.set(OWN_BACKEND, effective.get(StateBackendOptions.STATE_BACKEND));
    job.set(StateBackendOptions.STATE_BACKEND, BackendFactory.class.getName());
  }

  @Override
  public StateBackend createFromConfig(ReadableConfig config, ClassLoader loader)
      throws IOException {
    Configuration own = new Configuration((Configuration) config);
    own.set(StateBackendOptions.STATE_BACKEND, config.get(OWN_BACKEND));
    try {
      StateBackend rocksDb = StateBackendLoader.loadStateBackendFromConfig(own, loader, null);
      return new CompactionDeferringBackend(
          new StagedBackend(new FileKeepingBackend(new QuietlyClosingBackend(rocksDb), own), own));
    } catch (DynamicCodeLoadingException e) {
      throw new IOException(e);
    }
  }
}
