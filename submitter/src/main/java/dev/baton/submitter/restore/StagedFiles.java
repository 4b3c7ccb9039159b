package dev.baton.submitter.restore;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.DirectoryStateHandle;
import org.apache.flink.runtime.state.IncrementalLocalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A TaskManager's staged files, once the job has come. They are checked when its first task asks,
 * since linking a file changes its inode too. They are deleted when no task has used them for a
 * while, as they would otherwise keep on the disk what RocksDB compacts away.
 */
final class StagedFiles {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFiles.class);
  private static final Duration KEPT_UNUSED = Duration.ofSeconds(30);
  private static final Duration KEPT_UNUSED_WITHOUT_ROOM = Duration.ofSeconds(3);
  private static final long LARGE_DOWNLOAD_BYTES = 32L << 20;
  private static final Map<Path, StagedFiles> OPEN = new ConcurrentHashMap<>();

  private final StagingDirectory directory;
  private final Map<String, String> sources;
  private final AtomicLong downloadedBytes = new AtomicLong();
  private int users;
  private long usedAtNanos = System.nanoTime();
  private boolean deleted;

  private StagedFiles(StagingDirectory directory, StagingDirectory kept) {
    this.directory = directory;
    sources = intactFiles(directory, kept);
    deleted = !directory.exists();
  }

  /**
   * @param kept what the TaskManager's last job has left, which counts if nothing was staged
   */
  static StagedFiles in(StagingDirectory directory, StagingDirectory kept) {
    return OPEN.computeIfAbsent(
        directory.path(),
        path -> {
          StagedFiles files = new StagedFiles(directory, kept);
          if (directory.exists()) {
            Thread timer = new Thread(files::deleteWhenUnused, "baton-staged-files");
            timer.setDaemon(true);
            timer.start();
          }
          return files;
        });
  }

  private static Map<String, String> intactFiles(
      StagingDirectory directory, StagingDirectory kept) {
    try {
      directory.deleteLeftovers();
      directory.takeOver(kept);
      return directory.exists() ? directory.intactFiles() : Collections.emptyMap();
    } catch (IOException e) {
      LOG.warn("No staged file is used: {}", e.toString());
      return Collections.emptyMap();
    }
  }

  /** Returns false if they are gone. Otherwise they stay until {@link #release}. */
  synchronized boolean acquire() {
    if (!deleted) {
      users++;
    }
    return !deleted;
  }

  synchronized void release() {
    users--;
    usedAtNanos = System.nanoTime();
  }

  /**
   * Deletes them if the disk may not hold that download too, beside those of the other tasks. Those
   * that are linked stay in use.
   */
  void makeRoomFor(long bytes) {
    long all = downloadedBytes.addAndGet(bytes);
    if (all < LARGE_DOWNLOAD_BYTES || hasRoomFor(all)) {
      return;
    }
    synchronized (this) {
      deleted = true;
    }
    directory.delete();
  }

  private boolean hasRoomFor(long bytes) {
    try {
      return directory.hasRoomFor(bytes);
    } catch (IOException | UncheckedIOException e) {
      // Another task may be deleting them.
      LOG.debug("The staged files cannot be measured: {}", e.toString());
      return false;
    }
  }

  Path scratch() {
    return directory.scratch();
  }

  /**
   * Fills a new directory with the state's files, by linking those that are staged and downloading
   * the rest. It is empty if none is staged.
   */
  Optional<IncrementalLocalKeyedStateHandle> assemble(
      IncrementalRemoteKeyedStateHandle state,
      Path target,
      Transfers transfers,
      CloseableRegistry cancellation)
      throws IOException, ExecutionException, InterruptedException {
    List<StateFile> files = StateFile.of(state);
    Files.createDirectories(target);
    List<StateFile> linked = transfers.run(files, file -> link(file, target, cancellation));
    List<StateFile> missing =
        files.stream()
            .filter(file -> !Files.exists(target.resolve(file.localName())))
            .collect(Collectors.toList());
    if (linked.isEmpty()) {
      LOG.info(
          "None of the {} bytes of {} are staged.",
          StateFile.totalSize(files),
          state.getKeyGroupRange());
      return Optional.empty();
    }
    makeRoomFor(StateFile.totalSize(missing));
    transfers.run(
        missing,
        file -> {
          file.download(target.resolve(file.localName()), false, cancellation);
          return true;
        });
    LOG.info(
        "Linked {} staged bytes, and downloaded {}.",
        StateFile.totalSize(linked),
        StateFile.totalSize(missing));
    // It is what Flink makes after its own download, so later checkpoints name only remote files.
    // Its discardState() would delete the snapshot's header from storage, and is never called.
    return Optional.of(
        new IncrementalLocalKeyedStateHandle(
            state.getBackendIdentifier(),
            state.getCheckpointId(),
            new DirectoryStateHandle(target, state.getStateSize()),
            state.getKeyGroupRange(),
            state.getMetaDataStateHandle(),
            state.getSharedState()));
  }

  private boolean link(StateFile file, Path target, CloseableRegistry cancellation)
      throws IOException {
    String source = sources.get(file.stagedName());
    if (source == null || !directory.holds(file, source, cancellation)) {
      return false;
    }
    Files.createLink(target.resolve(file.localName()), directory.file(file.stagedName()));
    return true;
  }

  private void deleteWhenUnused() {
    try {
      // Measuring them at once would take CPU from the restore.
      Thread.sleep(1000);
      // Files that a task has left may exceed the budget of staging.
      Duration kept = hasRoomFor(0) ? KEPT_UNUSED : KEPT_UNUSED_WITHOUT_ROOM;
      while (!closeIfUnused(kept)) {
        Thread.sleep(1000);
      }
      directory.delete();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean closeIfUnused(Duration kept) {
    deleted |= users == 0 && System.nanoTime() - usedAtNanos > kept.toNanos();
    return deleted;
  }
}
