package dev.baton.submitter.restore;

import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.ResourceGuard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a database's SST files when Flink deletes it, so that an undo finds them staged. It also
 * holds them open: whoever deletes them then only removes their names, and the kernel or this
 * class's thread waits for the disk.
 *
 * <p>That thread may outlive the job's class loader, so it uses no class that is not loaded yet.
 *
 * <p>The files stay for up to ten minutes. Once another task needs their room, or the disk is four
 * fifths full, they stay for 5 s more.
 */
final class KeptFiles implements Closeable, Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(KeptFiles.class);
  private static final long POLL_MILLIS = 100;

  /** Freeing the space stalls the disk for a successor on the same node. */
  private static final long LEAST_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A download adds little to an undo that comes later than this. */
  private static final long MOST_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final File database;
  private final UUID backend;
  private final StagingDirectory directory;
  private final ResourceGuard.Lease lease;
  private final List<String> names = new ArrayList<>();
  private final List<FileInputStream> held = new ArrayList<>();
  private final List<String> earlierDatabases = new ArrayList<>();

  KeptFiles(File database, UUID backend, StagingDirectory directory, ResourceGuard.Lease lease) {
    this.lease = lease;
    this.database = database;
    this.backend = backend;
    this.directory = directory;
  }

  @Override
  public void close() {
    try {
      earlierDatabases.addAll(databases());
      File[] files = database.listFiles((parent, name) -> name.endsWith(".sst"));
      if (files != null && files.length > 0) {
        directory.create();
        for (File file : files) {
          keep(file);
        }
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("This task's files are not kept, so its end waits until they are deleted.", e);
      letGo();
      return;
    } finally {
      lease.close();
    }
    if (!names.isEmpty()) {
      Thread thread = new Thread(this, "baton-kept-files");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void keep(File file) throws IOException {
    try {
      held.add(new FileInputStream(file));
      String name = StateFile.stagedName(backend, file.getName(), file.length());
      directory.link(name, file.toPath());
      names.add(name);
    } catch (IOException e) {
      // A compaction may have just deleted it.
      if (file.exists()) {
        throw e;
      }
    }
  }

  @Override
  public void run() {
    List<String> withoutReceipt = new ArrayList<>(names);
    File first = directory.file(names.get(0)).toFile();
    long deadline = System.nanoTime() + MOST_NANOS;
    try {
      // A restore on this TaskManager takes them away or deletes them, if Baton wraps its backend.
      while (first.exists() && System.nanoTime() - deadline < 0) {
        if (roomIsNeeded() && deadline - System.nanoTime() > LEAST_NANOS) {
          deadline = System.nanoTime() + LEAST_NANOS;
        }
        for (Iterator<String> each = withoutReceipt.iterator(); each.hasNext(); ) {
          if (directory.writeReceiptIfOnlyLink(each.next())) {
            each.remove();
          }
        }
        Thread.sleep(POLL_MILLIS);
      }
    } catch (IOException e) {
      LOG.info("The files of {} are kept no longer: {}", database, e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    letGo();
  }

  private boolean roomIsNeeded() {
    File disk = directory.path().toFile();
    return disk.getUsableSpace() < DiskBudget.KEPT_FREE * disk.getTotalSpace()
        || !earlierDatabases.containsAll(databases());
  }

  /** Flink makes a directory for each database, named after its job, beside those of the others. */
  private List<String> databases() {
    List<String> databases = new ArrayList<>();
    String[] all = database.getParentFile().getParentFile().list();
    for (String name : all == null ? new String[0] : all) {
      if (name.startsWith("job_")) {
        databases.add(name);
      }
    }
    return databases;
  }

  private void letGo() {
    try {
      for (String name : names) {
        directory.remove(name);
      }
    } catch (IOException e) {
      LOG.warn("A kept file of {} could not be deleted.", database, e);
    }
    IOUtils.closeAllQuietly(held);
  }
}
