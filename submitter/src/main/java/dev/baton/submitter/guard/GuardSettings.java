package dev.baton.submitter.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.report.Secrets;
import dev.baton.submitter.storage.StoredFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesUtils;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who may change the cluster, and what to mask. The kubelet may replace the files at any time. */
final class GuardSettings {
  private static final Logger LOG = LoggerFactory.getLogger(GuardSettings.class);
  private static final long REFRESH_SECONDS = 5;

  private final File directory;
  private final Secrets secrets = new Secrets();
  private final ScheduledExecutorService background =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("baton-guard"));

  /**
   * Where a session's JobManagers share the secret values of its jobs. It is in the
   * high-availability storage, whose job graphs hold those values anyway.
   */
  private final @Nullable Path shared;

  private final Set<Path> sharedAndRead = new HashSet<>();
  private final boolean open;
  private volatile BearerToken token;

  private GuardSettings(File directory, Configuration cluster) throws IOException {
    this.directory = directory;
    open = file("open").exists();
    shared =
        file("session").exists() && HighAvailabilityMode.isHighAvailabilityModeActivated(cluster)
            ? new Path(
                HighAvailabilityServicesUtils.getClusterHighAvailableStoragePath(cluster),
                "baton-masked")
            : null;
    token = readToken();
    secrets.addMounted(directory);
    readShared();
  }

  static GuardSettings follow(File directory, Configuration cluster) throws IOException {
    GuardSettings settings = new GuardSettings(directory, cluster);
    Future<?> unused =
        settings.background.scheduleWithFixedDelay(
            settings::refresh, REFRESH_SECONDS, REFRESH_SECONDS, TimeUnit.SECONDS);
    return settings;
  }

  boolean admits(@Nullable String authorization) {
    return open || token.accepts(authorization);
  }

  Secrets secrets() {
    return secrets;
  }

  /** Takes a JSON object with the list {@code values}. */
  void addSecrets(byte[] json) throws IOException {
    List<String> values = Json.texts(Json.parse(json), "values");
    values.forEach(secrets::addVerbatim);
    if (shared == null) {
      return;
    }
    // Every JobManager mounts the session's own Secrets, which must not get into storage.
    Secrets mounted = new Secrets();
    mounted.addMounted(directory);
    List<String> ofJob = new ArrayList<>(values);
    ofJob.removeAll(mounted.values());
    if (!ofJob.isEmpty()) {
      ObjectNode record = Json.object();
      ofJob.forEach(record.putArray("values")::add);
      byte[] content = Json.bytes(record);
      Path file = new Path(shared, UUID.nameUUIDFromBytes(content).toString());
      background.execute(() -> share(file, content));
    }
  }

  private void share(Path file, byte[] json) {
    if (sharedAndRead.add(file)) {
      try (OutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE)) {
        out.write(json);
      } catch (IOException e) {
        sharedAndRead.remove(file);
        LOG.warn("Other JobManagers cannot be told what to mask for a job.", e);
      }
    }
  }

  private void refresh() {
    try {
      token = readToken();
      secrets.addMounted(directory);
      readShared();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Baton's files cannot be read again, so their last contents hold.", e);
    }
  }

  private void readShared() throws IOException {
    if (shared == null) {
      return;
    }
    for (FileStatus entry : StoredFiles.list(shared)) {
      Path file = new Path(shared, entry.getPath().getName());
      if (!sharedAndRead.contains(file)) {
        try (InputStream in = file.getFileSystem().open(file)) {
          Json.texts(Json.parse(in), "values").forEach(secrets::addVerbatim);
          sharedAndRead.add(file);
        } catch (JsonProcessingException e) {
          LOG.debug("{} is still being written.", file);
        }
      }
    }
  }

  private BearerToken readToken() throws IOException {
    return new BearerToken(
        new String(Files.readAllBytes(file("token-sha256").toPath()), UTF_8).trim());
  }

  private File file(String name) {
    return new File(directory, "cluster/" + name);
  }
}
