package dev.baton.submitter.restore;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.util.AbstractAutoCloseableRegistry;
import org.apache.flink.util.ResourceGuard;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The job's own RocksDB backend, except that the compaction which follows a rescale neither delays
 * nor fails a stop. Flink would wait for the range that is being compacted, cancel the next, and
 * take that for a failure of the task.
 */
final class QuietlyClosingBackend extends ForwardingBackend {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(QuietlyClosingBackend.class);

  QuietlyClosingBackend(StateBackend rocksDb) {
    super(rocksDb);
  }

  @Override
  @SuppressWarnings("unchecked") // A class literal has no type argument.
  public <K> CheckpointableKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws Exception {
    AtomicReference<CloseableRegistry> onClose = new AtomicReference<>();
    Environment task = parameters.getEnv();
    Environment quiet =
        replacing(
            Environment.class,
            task,
            "failExternally",
            arguments -> {
              CloseableRegistry registry = onClose.get();
              if (registry == null || !registry.isClosed()) {
                task.failExternally((Throwable) arguments[0]);
              }
              return null;
            });
    CheckpointableKeyedStateBackend<K> backend =
        rocksDb.createKeyedStateBackend(
            replacing(KeyedStateBackendParameters.class, parameters, "getEnv", none -> quiet));
    try {
      onClose.set(BackendFields.onClose(backend));
      endCompactionsOnClose(backend);
    } catch (ReflectiveOperationException | IOException | RuntimeException e) {
      LOG.warn("A stop soon after a rescale may be slow, or fail this task.", e);
    }
    return backend;
  }

  /**
   * This has to come last, so it is made the registry's oldest entry. Flink has an entry that
   * writes to the compaction's native options, which are freed as soon as the compaction ends.
   */
  @SuppressWarnings("unchecked") // The field is read by reflection.
  private static void endCompactionsOnClose(Object backend)
      throws ReflectiveOperationException, IOException {
    CloseableRegistry registry = BackendFields.onClose(backend);
    Class<?> type = AbstractAutoCloseableRegistry.class;
    Map<Object, Object> entries =
        (Map<Object, Object>) BackendFields.read(type, "closeableToRef", registry);
    Object database = BackendFields.read("db", backend);
    synchronized (BackendFields.read(type, "lock", registry)) {
      ResourceGuard.Lease lease = BackendFields.guard(backend).acquireResource();
      Map<Object, Object> others = new LinkedHashMap<>(entries);
      entries.clear();
      registry.registerCloseable(() -> endCompactions(database, lease));
      entries.putAll(others);
    }
  }

  /** RocksDB does the same when it is closed, but Flink closes it only after the compaction. */
  private static void endCompactions(Object database, ResourceGuard.Lease lease)
      throws IOException {
    try {
      database
          .getClass()
          .getMethod("cancelAllBackgroundWork", boolean.class)
          .invoke(database, false);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    } finally {
      lease.close();
    }
  }

  /** A proxy, because these interfaces have other methods in each version of Flink. */
  private static <T> T replacing(
      Class<T> type, T original, String name, Function<Object[], @Nullable Object> replacement) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals(name)
                    ? replacement.apply(arguments)
                    : method.invoke(original, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
