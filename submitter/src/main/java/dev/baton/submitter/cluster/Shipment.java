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
public final class Shipment {

  private static final Logger LOG = LoggerFactory.getLogger(Shipment.class);
  private static final String ANSWER_MILLIS = "5000";

  private final BlobClient connection;
  private final List<PermanentBlobKey> keys = new ArrayList<>();
  private final boolean durable;

  private Shipment(BlobClient connection, boolean durable) {
    this.connection = connection;
    this.durable = durable;
  }

  public static Shipment send(JobGraph graph, InetSocketAddress blobServer, Configuration cluster)
      throws IOException {
    boolean durable = HighAvailabilityMode.isHighAvailabilityModeActivated(cluster);
    Configuration options = new Configuration(cluster);
    if (!durable) {
      options.setString("blob.client.socket.timeout", ANSWER_MILLIS);
    }
    Shipment shipment = new Shipment(new BlobClient(blobServer, options), durable);
    for (Path jar : graph.getUserJars()) {
      shipment.keys.add(shipment.connection.uploadFile(graph.getJobID(), jar));
    }
    LOG.info("The JobManager has the job's {} jars.", shipment.keys.size());
    return shipment;
  }

  /** Makes the graph refer to the jars. Returns false if the JobManager has lost them since. */
  public boolean attachTo(JobGraph graph) {
    try (BlobClient open = connection) {
      if (!durable) {
        // Only the process that took the jars can still answer on this connection.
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
