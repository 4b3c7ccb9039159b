package dev.baton.submitter.restore;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.flink.util.ResourceGuard;

/**
 * The numbers of flushed files at which each column family of one database is compacted, and at
 * which its writes slow down and stop. RocksDB is called by reflection, since a job's jar may carry
 * its own copy of RocksDB's classes.
 *
 * <p>Flink guards its list of column families by no lock, so only the task's thread may use this.
 */
final class CompactionTriggers {
  /** A read may look into each of these files, and the successor has to compact them. */
  private static final int MOST_FILES = 16;

  /** The successor opens those files with the job's own triggers, and must not stall at once. */
  private static final int FILES_BELOW_SLOWDOWN = 4;

  private final Object database;
  private final Map<?, ?> states;
  private final ResourceGuard guard;

  /** The job's own triggers of the column families that have others now. */
  private final IdentityHashMap<Object, Triggers> own = new IdentityHashMap<>();

  CompactionTriggers(Object backend) throws ReflectiveOperationException {
    database = BackendFields.read("db", backend);
    states = (Map<?, ?>) BackendFields.read("kvStateInformation", backend);
    guard = BackendFields.guard(backend);
  }

  /**
   * All three rise alike, so that writes stall no sooner. Only the style LEVEL is changed, since it
   * still compacts flushed files that together outgrow the next level.
   */
  void raise() throws Exception {
    try (ResourceGuard.Lease open = guard.acquireResource()) {
      for (Object state : states.values()) {
        Object family = BackendFields.read("columnFamilyHandle", state);
        try (AutoCloseable options =
            (AutoCloseable) call(call(family, "getDescriptor"), "getOptions")) {
          Triggers usual = own.getOrDefault(family, new Triggers(options));
          int more = Math.min(MOST_FILES, usual.slowdown - FILES_BELOW_SLOWDOWN) - usual.compaction;
          if (more > 0 && call(options, "compactionStyle").toString().equals("LEVEL")) {
            own.put(family, usual);
            set(family, usual.compaction(more) + ";" + usual.stalls(more));
          }
        }
      }
    }
  }

  void resumeCompactions() throws ReflectiveOperationException, IOException {
    try (ResourceGuard.Lease open = guard.acquireResource()) {
      for (Map.Entry<Object, Triggers> family : own.entrySet()) {
        set(family.getKey(), family.getValue().compaction(0));
      }
    }
  }

  /** Resets the other triggers where the files have been compacted. Says whether all are reset. */
  boolean resetStalls() throws ReflectiveOperationException, IOException {
    try (ResourceGuard.Lease open = guard.acquireResource()) {
      for (Iterator<Map.Entry<Object, Triggers>> each = own.entrySet().iterator();
          each.hasNext(); ) {
        Map.Entry<Object, Triggers> family = each.next();
        if (flushedFiles(family.getKey()) <= family.getValue().compaction) {
          set(family.getKey(), family.getValue().stalls(0));
          each.remove();
        }
      }
    }
    return own.isEmpty();
  }

  private int flushedFiles(Object family) throws ReflectiveOperationException {
    return Integer.parseInt(
        (String)
            database
                .getClass()
                .getMethod("getProperty", family.getClass(), String.class)
                .invoke(database, family, "rocksdb.num-files-at-level0"));
  }

  private void set(Object family, String values) throws ReflectiveOperationException {
    Class<?> options =
        database.getClass().getClassLoader().loadClass("org.rocksdb.MutableColumnFamilyOptions");
    Object builder = options.getMethod("parse", String.class).invoke(null, values);
    database
        .getClass()
        .getMethod("setOptions", family.getClass(), options)
        .invoke(database, family, call(builder, "build"));
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static final class Triggers {
    final int compaction;
    final int slowdown;
    final int stop;

    Triggers(Object options) throws ReflectiveOperationException {
      compaction = (Integer) call(options, "level0FileNumCompactionTrigger");
      slowdown = (Integer) call(options, "level0SlowdownWritesTrigger");
      stop = (Integer) call(options, "level0StopWritesTrigger");
    }

    String compaction(int more) {
      return "level0_file_num_compaction_trigger=" + (compaction + more);
    }

    /** A job turns a stall off with the largest number, which must not overflow. */
    String stalls(int more) {
      return "level0_slowdown_writes_trigger="
          + Math.max(slowdown, slowdown + more)
          + ";level0_stop_writes_trigger="
          + Math.max(stop, stop + more);
    }
  }
}
