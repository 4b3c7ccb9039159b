package dev.baton.submitter.cluster;

import dev.baton.submitter.attempt.Background;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.blob.BlobClient;
import org.apache.flink.runtime.blob.BlobKey;
import org.apache.flink.runtime.blob.PermanentBlobKey;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The job's jars, sent to the JobManager ahead of the job so that they cost no downtime.
 *
 * <p>The TaskManagers still copy them from the JobManager in the downtime, and the job's local
 * cached files are sent only with the job.
 */
public final class UploadedJars {

  private static final Logger LOG = LoggerFactory.getLogger(UploadedJars.class);
  private static final String TIMEOUT_MILLIS = "5000";

  private final BlobClient connection;
  private final JobID job;
  private final List<PermanentBlobKey> keys;

  /** A small file that is lost whenever the jars are. */
  private final PermanentBlobKey marker;

  private UploadedJars(
      BlobClient connection, JobID job, List<PermanentBlobKey> keys, PermanentBlobKey marker) {
    this.connection = connection;
    this.job = job;
    this.keys = keys;
    this.marker = marker;
  }

  public static UploadedJars send(
      JobGraph graph, InetSocketAddress blobServer, Configuration cluster) throws IOException {
    // Nothing waits long for a JobManager whose node is gone, except that with high availability
    // an upload is answered only once it is in the store.
    Configuration patient = new Configuration(cluster);
    patient.setString("blob.client.connect.timeout", TIMEOUT_MILLIS);
    Configuration shortTimeout = new Configuration(patient);
    shortTimeout.setString("blob.client.socket.timeout", TIMEOUT_MILLIS);
    boolean highlyAvailable = HighAvailabilityMode.isHighAvailabilityModeActivated(cluster);
    List<PermanentBlobKey> keys = new ArrayList<>();
    PermanentBlobKey marker;
    try (BlobClient upload = new BlobClient(blobServer, highlyAvailable ? patient : shortTimeout)) {
      File oneByte = Files.write(Files.createTempFile("baton-", ""), new byte[1]).toFile();
      marker = upload.uploadFile(graph.getJobID(), Path.fromLocalFile(oneByte));
      for (Path jar : graph.getUserJars()) {
        keys.add(upload.uploadFile(graph.getJobID(), jar));
      }
    }
    LOG.info("The JobManager has the job's {} jars.", keys.size());
    UploadedJars jars =
        new UploadedJars(new BlobClient(blobServer, shortTimeout), graph.getJobID(), keys, marker);
    // This takes the TLS handshake out of the downtime.
    boolean unusedStored = jars.readsMarker();
    return jars;
  }

  /**
   * Asks in the background whether the JobManager still has them. It loses them when it restarts,
   * and when it becomes the leader, since they belong to no job that it knows.
   */
  public Future<Boolean> stillStored() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    Background.start(
        "baton-jars",
        () -> {
          answer.complete(readsMarker());
          IOUtils.closeQuietly(connection);
        });
    return answer;
  }

  /** Makes the graph refer to them. */
  public void attachTo(JobGraph graph) {
    keys.forEach(graph::addUserJarBlobKey);
  }

  private boolean readsMarker() {
    try {
      // Flink's public ways to read a blob would open another connection.
      Method get = BlobClient.class.getDeclaredMethod("getInternal", JobID.class, BlobKey.class);
      get.setAccessible(true);
      try (InputStream in = (InputStream) get.invoke(connection, job, marker)) {
        return in.read() >= 0;
      }
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      LOG.warn("The JobManager may have lost the jars, so they are sent again with the job.", e);
      return false;
    }
  }
}
