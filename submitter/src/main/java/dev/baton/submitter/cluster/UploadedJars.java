package dev.baton.submitter.cluster;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.blob.BlobClient;
import org.apache.flink.runtime.blob.PermanentBlobKey;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The job's jars, sent to the JobManager ahead of the job so that they cost no downtime. */
public final class UploadedJars {

  private static final Logger LOG = LoggerFactory.getLogger(UploadedJars.class);
  private static final String SOCKET_TIMEOUT_MILLIS = "5000";

  private final BlobClient connection;
  private final List<PermanentBlobKey> keys = new ArrayList<>();
  private final boolean highlyAvailable;

  private UploadedJars(BlobClient connection, boolean highlyAvailable) {
    this.connection = connection;
    this.highlyAvailable = highlyAvailable;
  }

  public static UploadedJars send(
      JobGraph graph, InetSocketAddress blobServer, Configuration cluster) throws IOException {
    boolean highlyAvailable = HighAvailabilityMode.isHighAvailabilityModeActivated(cluster);
    Configuration options = new Configuration(cluster);
    if (!highlyAvailable) {
      options.setString("blob.client.socket.timeout", SOCKET_TIMEOUT_MILLIS);
    }
    UploadedJars uploadedJars =
        new UploadedJars(new BlobClient(blobServer, options), highlyAvailable);
    for (Path jar : graph.getUserJars()) {
      uploadedJars.keys.add(uploadedJars.connection.uploadFile(graph.getJobID(), jar));
    }
    LOG.info("The JobManager has the job's {} jars.", uploadedJars.keys.size());
    return uploadedJars;
  }

  /** Makes the graph refer to the jars. Returns false if the JobManager has lost them since. */
  public boolean attachTo(JobGraph graph) {
    try (BlobClient open = connection) {
      if (!highlyAvailable) {
        // This empty upload fails if the JobManager has restarted, and so has lost the jars.
        open.uploadFile(
            graph.getJobID(), Path.fromLocalFile(Files.createTempFile("baton-", "").toFile()));
      }
    } catch (IOException e) {
      LOG.warn("The JobManager has restarted, so the jars are sent again with the job.", e);
      return false;
    }
    keys.forEach(graph::addUserJarBlobKey);
    return true;
  }
}
