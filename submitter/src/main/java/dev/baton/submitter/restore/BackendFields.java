package dev.baton.submitter.restore;

import java.lang.reflect.Field;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.util.ResourceGuard;

/** Reads the private fields of a task's RocksDB backend, whose package differs between Flinks. */
final class BackendFields {
  private BackendFields() {}

  /** The backend closes this registry first, whether its task is cancelled or has finished. */
  static CloseableRegistry onClose(Object backend) throws ReflectiveOperationException {
    return (CloseableRegistry)
        read(AbstractKeyedStateBackend.class, "cancelStreamRegistry", backend);
  }

  /** The database stays open for as long as a lease of this guard is held. */
  static ResourceGuard guard(Object backend) throws ReflectiveOperationException {
    return (ResourceGuard) read("rocksDBResourceGuard", backend);
  }

  static Object read(String name, Object target) throws ReflectiveOperationException {
    return read(target.getClass(), name, target);
  }

  static Object read(Class<?> type, String name, Object target)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(target);
  }
}
