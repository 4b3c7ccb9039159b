package dev.baton.submitter.restore;

import java.io.File;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes a TaskManager's staged files before the job has come: if others fill the disk, or if no
 * task of the job ever comes to this TaskManager.
 *
 * <p>Its thread outlives the staging job's class loader, so it uses no class of Baton's that is not
 * loaded yet.
 */
final class StagedFilesWatch implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFilesWatch.class);

  /** This lies between what staging leaves free, and the 15% at which the kubelet evicts pods. */
  private static final double LEAST_FREE = 0.17;

  /** A stop with a savepoint of large state can follow the last round by many minutes. */
  private static final long MOST_UNCHANGED_MILLIS = TimeUnit.HOURS.toMillis(1);

  private final StagingDirectory directory;

  private StagedFilesWatch(StagingDirectory directory) {
    this.directory = directory;
  }

  /** It ends when the directory is gone. */
  static void start(StagingDirectory directory) {
    Thread thread = new Thread(new StagedFilesWatch(directory), "baton-staged-files-watch");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void run() {
    File files = directory.path().toFile();
    try {
      while (files.exists()) {
        String[] names = files.list();
        // A round that finds the disk full stages nothing, but needs the directory.
        if (names != null
            && names.length > 0
            && files.getUsableSpace() < LEAST_FREE * files.getTotalSpace()) {
          LOG.info("The staged files are deleted, since the disk is filling up.");
          directory.delete();
        } else if (System.currentTimeMillis() - files.lastModified() > MOST_UNCHANGED_MILLIS) {
          directory.delete();
        }
        Thread.sleep(1000);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
