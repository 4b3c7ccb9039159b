package dev.baton.submitter.restore;

import java.io.File;
import java.io.IOException;
import java.util.UUID;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.util.ResourceGuard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The job's own RocksDB backend, except that a task's files are kept when it ends. That also
 * shortens the stop: Flink deletes the database before it reports a task's end, and freeing a
 * gigabyte can take half a second.
 */
final class FileKeepingBackend extends ForwardingBackend {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(FileKeepingBackend.class);

  private final String parent;

  FileKeepingBackend(StateBackend rocksDb, ReadableConfig options) {
    super(rocksDb);
    parent = StagingDirectory.parentIn(options);
  }

  @Override
  public <K> CheckpointableKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws Exception {
    StagingDirectory kept =
        StagingDirectory.ofKeptFiles(parent, parameters.getEnv().getTaskManagerInfo());
    // A restore that wanted them has taken them over by now. Any other needs their room.
    kept.delete();
    CheckpointableKeyedStateBackend<K> backend = rocksDb.createKeyedStateBackend(parameters);
    try {
      File database = new File((File) BackendFields.read("instanceBasePath", backend), "db");
      Object snapshots = BackendFields.read("checkpointSnapshotStrategy", backend);
      UUID id =
          (UUID) BackendFields.read(snapshots.getClass().getSuperclass(), "backendUID", snapshots);
      CloseableRegistry onClose = BackendFields.onClose(backend);
      // A cancellation closes it on another thread. The database's deletion waits for this lease.
      ResourceGuard.Lease lease = BackendFields.guard(backend).acquireResource();
      onClose.registerCloseable(new KeptFiles(database, id, kept, lease));
    } catch (ReflectiveOperationException | IOException | RuntimeException e) {
      LOG.warn(
          "This task's files will not be kept, so its end will wait until they are deleted.", e);
    }
    return backend;
  }
}
