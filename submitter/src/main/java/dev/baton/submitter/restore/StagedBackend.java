package dev.baton.submitter.restore;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.IncrementalLocalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyedStateBackendParametersImpl;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.util.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The job's own RocksDB backend, except that a task's first restore takes the files that are
 * staged. If anything goes wrong with those, Flink downloads the state as it always does. So it
 * does after a task's first failure, which is why a version that throws is undone only after one
 * download.
 */
final class StagedBackend extends ForwardingBackend {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(StagedBackend.class);

  private final String parent;
  private final Transfers transfers;

  StagedBackend(StateBackend rocksDb, ReadableConfig options) {
    super(rocksDb);
    parent = StagingDirectory.parentIn(options);
    transfers = new Transfers(options);
  }

  @Override
  public <K> CheckpointableKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws Exception {
    StagedFiles staged = stagedFiles(parameters.getEnv());
    // A task that has failed once may have failed for a staged file.
    if (parameters.getEnv().getTaskInfo().getAttemptNumber() == 0 && staged.acquire()) {
      Path scratch = staged.scratch();
      try {
        Optional<List<KeyedStateHandle>> local = assemble(parameters, staged, scratch);
        if (local.isPresent()) {
          staged.makeRoomFor(remoteBytes(local.get()));
          return rocksDb.createKeyedStateBackend(
              new KeyedStateBackendParametersImpl<>(parameters).setStateHandles(local.get()));
        }
      } catch (InterruptedException cancelled) {
        throw cancelled;
      } catch (Exception | LinkageError e) {
        if (parameters.getCancelStreamRegistry().isClosed()) {
          throw e;
        }
        LOG.warn("The restore from staged files has failed, so the state is downloaded.", e);
      } finally {
        FileUtils.deleteDirectoryQuietly(scratch.toFile());
        staged.release();
      }
    }
    staged.makeRoomFor(remoteBytes(parameters.getStateHandles()));
    return rocksDb.createKeyedStateBackend(parameters);
  }

  private static long remoteBytes(Collection<KeyedStateHandle> handles) {
    return handles.stream()
        .filter(handle -> !(handle instanceof IncrementalLocalKeyedStateHandle))
        .mapToLong(KeyedStateHandle::getStateSize)
        .sum();
  }

  /** The task's state, with local files in place of remote ones. It is empty if there are none. */
  private Optional<List<KeyedStateHandle>> assemble(
      KeyedStateBackendParameters<?> parameters, StagedFiles staged, Path scratch)
      throws Exception {
    List<KeyedStateHandle> handles = new ArrayList<>();
    boolean anyLocal = false;
    for (KeyedStateHandle handle : parameters.getStateHandles()) {
      Optional<? extends KeyedStateHandle> local =
          handle instanceof IncrementalRemoteKeyedStateHandle
              ? staged.assemble(
                  (IncrementalRemoteKeyedStateHandle) handle,
                  scratch.resolve(Integer.toString(handles.size())),
                  transfers,
                  parameters.getCancelStreamRegistry())
              : Optional.empty();
      handles.add(local.isPresent() ? local.get() : handle);
      anyLocal |= local.isPresent();
    }
    return anyLocal ? Optional.of(handles) : Optional.empty();
  }

  @Override
  public OperatorStateBackend createOperatorStateBackend(OperatorStateBackendParameters parameters)
      throws Exception {
    // This has the staged files deleted even on a TaskManager that gets no keyed task.
    StagedFiles unused = stagedFiles(parameters.getEnv());
    return rocksDb.createOperatorStateBackend(parameters);
  }

  private StagedFiles stagedFiles(Environment task) {
    return StagedFiles.in(
        StagingDirectory.of(parent, task.getTaskManagerInfo(), task.getJobID()),
        StagingDirectory.ofKeptFiles(parent, task.getTaskManagerInfo()));
  }
}
