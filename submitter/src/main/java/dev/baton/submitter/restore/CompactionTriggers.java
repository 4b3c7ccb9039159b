package dev.baton.submitter.restore;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.flink.util.ResourceGuard;

/**
 * The number of flushed files at which each column family of one database is compacted. RocksDB is
 * called by reflection, since a job's jar may carry its own copy of RocksDB's classes.
 *
 * <p>Flink guards its list of column families by no lock, so only the task's thread may use this.
 */
final class CompactionTriggers {
  /** A compaction needs time, and further flushes in that time must not slow the job's writes. */
  private static final int FILES_BELOW_SLOWDOWN = 4;

  private final Object database;
  private final Map<?, ?> states;
  private final ResourceGuard guard;

  /** The job's own triggers of the column families that have another now. */
  private final IdentityHashMap<Object, Integer> own = new IdentityHashMap<>();

  CompactionTriggers(Object backend) throws ReflectiveOperationException {
    database = BackendFields.read("db", backend);
    states = (Map<?, ?>) BackendFields.read("kvStateInformation", backend);
    guard = BackendFields.guard(backend);
  }

  /** RocksDB still compacts flushed files that together outgrow the next level. */
  void raise() throws Exception {
    for (Object state : states.values()) {
      Object family = BackendFields.read("columnFamilyHandle", state);
      int trigger = option(family, "level0FileNumCompactionTrigger");
      int highest = option(family, "level0SlowdownWritesTrigger") - FILES_BELOW_SLOWDOWN;
      if (trigger < highest) {
        own.put(family, trigger);
        set(family, highest);
      }
    }
  }

  void reset() throws ReflectiveOperationException, IOException {
    for (Map.Entry<Object, Integer> family : own.entrySet()) {
      set(family.getKey(), family.getValue());
    }
    own.clear();
  }

  private int option(Object family, String name) throws Exception {
    try (ResourceGuard.Lease open = guard.acquireResource();
        AutoCloseable copy = (AutoCloseable) call(call(family, "getDescriptor"), "getOptions")) {
      return (Integer) call(copy, name);
    }
  }

  private void set(Object family, int trigger) throws ReflectiveOperationException, IOException {
    Class<?> options =
        database.getClass().getClassLoader().loadClass("org.rocksdb.MutableColumnFamilyOptions");
    Object builder =
        options
            .getMethod("parse", String.class)
            .invoke(null, "level0_file_num_compaction_trigger=" + trigger);
    try (ResourceGuard.Lease open = guard.acquireResource()) {
      database
          .getClass()
          .getMethod("setOptions", family.getClass(), options)
          .invoke(database, family, call(builder, "build"));
    }
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }
}
