package dev.baton.submitter.graph;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.attempt.Release;
import dev.baton.submitter.program.DefaultCheckpoints;
import dev.baton.submitter.program.UserProgram;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.storage.RunDirectories;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.client.FlinkPipelineTranslationUtil;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.CheckpointRetentionPolicy;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobgraph.tasks.CheckpointCoordinatorConfiguration;
import org.apache.flink.runtime.jobgraph.tasks.JobCheckpointingSettings;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * The job, translated once. This very graph is checked and then submitted, also on Flink 2, whose
 * own client leaves the translation to the JobManager and so would put it into the downtime.
 */
public final class BuiltGraph {
  private static final String[] RESTORE_PATH = {
    "execution.state-recovery.path", "execution.savepoint.path"
  };
  private static final String[] IGNORE_UNCLAIMED = {
    "execution.state-recovery.ignore-unclaimed-state", "execution.savepoint.ignore-unclaimed-state"
  };

  private static final String[] CLAIM_MODE = {
    "execution.state-recovery.claim-mode", "execution.savepoint-restore-mode"
  };

  private final JobGraph graph;
  private final @Nullable String ownRestorePath;
  private final Configuration options;
  private final Configuration cluster;
  private final Parallelism parallelism;
  private final Map<String, String> operatorNames;
  private final RunDirectories directories;
  private final String stateBackend;
  private final @Nullable String sharedJar;
  private final boolean mayEnd;

  private BuiltGraph(JobGraph graph, Pipeline pipeline, Configuration options, UserProgram program)
      throws Exception {
    this.graph = graph;
    this.options = new Configuration(options);
    SavepointRestoreSettings own = graph.getSavepointRestoreSettings();
    ownRestorePath =
        (own.restoreSavepoint() ? own : SavepointRestoreSettings.fromConfiguration(options))
            .getRestorePath();
    cluster = program.configuration();
    parallelism = new Parallelism(graph, cluster);
    operatorNames = Collections.unmodifiableMap(OperatorNames.of(pipeline));
    StateSettings state = new StateSettings(graph, cluster, program.classLoader());
    directories = state.directories();
    stateBackend = state.backendName();
    sharedJar = program.sharedJar();
    mayEnd = !(pipeline instanceof StreamGraph && hasEndlessSource((StreamGraph) pipeline));
  }

  private static boolean hasEndlessSource(StreamGraph graph) {
    return graph.getStreamNodes().stream()
        .map(StreamNode::getOperatorFactory)
        .anyMatch(
            factory ->
                factory instanceof SourceOperatorFactory
                    && ((SourceOperatorFactory<?>) factory).getBoundedness()
                        == Boundedness.CONTINUOUS_UNBOUNDED);
  }

  /** False only if a source says that its input has no end. */
  public boolean mayEnd() {
    return mayEnd;
  }

  /** Translates what main() executes; {@code options} are those of its environment. */
  public static BuiltGraph of(
      Pipeline pipeline, Configuration options, UserProgram program, Attempt attempt)
      throws Exception {
    if (pipeline instanceof StreamGraph) {
      Configuration retention = new Configuration();
      retention.setString(
          "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
      ((StreamGraph) pipeline).getCheckpointConfig().configure(retention);
      if (attempt.keepsState()) {
        DefaultCheckpoints.addTo((StreamGraph) pipeline, options);
      }
    }
    JobGraph graph =
        FlinkPipelineTranslationUtil.getJobGraphUnderUserClassLoader(
            program.classLoader(), pipeline, options, options.get(CoreOptions.DEFAULT_PARALLELISM));
    graph.setJobID(JobID.fromHexString(attempt.jobId()));
    attachCode(graph, options, program);
    BuiltGraph built = new BuiltGraph(graph, pipeline, options, program);
    built.parallelism.applyOverrides();
    built.parallelism.verify();
    built.verifyRetention();
    return built;
  }

  private static void attachCode(JobGraph graph, Configuration options, UserProgram program)
      throws IOException {
    Map<String, URL> classPath = new LinkedHashMap<>();
    program.classPath().forEach(url -> classPath.put(url.toString(), url));
    for (String url :
        options.getOptional(PipelineOptions.CLASSPATHS).orElse(Collections.emptyList())) {
      classPath.putIfAbsent(url, new URL(url));
    }
    graph.setClasspaths(new ArrayList<>(classPath.values()));

    List<File> uploads = new ArrayList<>(program.uploads());
    for (String url : options.getOptional(PipelineOptions.JARS).orElse(Collections.emptyList())) {
      uploads.add(localFile(url));
    }
    for (File jar : uploads) {
      if (!classPath.containsKey(jar.toURI().toString())) {
        graph.addJar(Path.fromLocalFile(jar));
      }
    }
  }

  private static File localFile(String url) throws IOException {
    // Flink's own tools write these URLs both with and without escapes.
    File file = new File(new Path(url).getPath());
    if (!file.isFile() && url.contains("%")) {
      file = new File(URI.create(url).getPath());
    }
    if (!file.isFile()) {
      throw new Problem("pipeline.jars names " + url + ", which is no file in the pod.");
    }
    return file;
  }

  /** Flink 2 keeps the settings of the first translation, which main() may have asked for. */
  private void verifyRetention() throws Problem {
    if (checkpointing()
        .filter(
            settings ->
                settings.getCheckpointRetentionPolicy()
                    != CheckpointRetentionPolicy.RETAIN_ON_CANCELLATION)
        .isPresent()) {
      throw new Problem(
          "The job's checkpoints would be deleted when it is cancelled. Set execution.checkpointing.externalized-checkpoint-retention to RETAIN_ON_CANCELLATION in main().");
    }
  }

  /** The graph to submit. The claim mode is the user's; the rest of the restore is not. */
  public JobGraph restoringFrom(Release release) {
    String path = release.restorePath();
    SavepointRestoreSettings restore = SavepointRestoreSettings.none();
    if (path != null) {
      Configuration settings = new Configuration(options);
      Arrays.stream(RESTORE_PATH).forEach(key -> settings.setString(key, path));
      Arrays.stream(IGNORE_UNCLAIMED)
          .forEach(key -> settings.setString(key, String.valueOf(release.allowNonRestoredState())));
      if (release.leavesSnapshot()) {
        Arrays.stream(CLAIM_MODE).forEach(key -> settings.setString(key, "NO_CLAIM"));
      }
      restore = SavepointRestoreSettings.fromConfiguration(settings);
    }
    graph.setSavepointRestoreSettings(restore);
    return graph;
  }

  /** The snapshot that the program itself asks to start from. */
  public @Nullable String ownRestorePath() {
    return ownRestorePath;
  }

  public JobGraph jobGraph() {
    return graph;
  }

  public boolean streaming() {
    return graph.getJobType() == JobType.STREAMING;
  }

  public boolean periodicCheckpoints() {
    return checkpointing()
        .filter(CheckpointCoordinatorConfiguration::isCheckpointingEnabled)
        .isPresent();
  }

  public long checkpointTimeoutMillis() {
    return checkpointing().map(CheckpointCoordinatorConfiguration::getCheckpointTimeout).orElse(0L);
  }

  private Optional<CheckpointCoordinatorConfiguration> checkpointing() {
    return Optional.ofNullable(graph.getCheckpointingSettings())
        .filter(settings -> streaming())
        .map(JobCheckpointingSettings::getCheckpointCoordinatorConfiguration);
  }

  public Parallelism parallelism() {
    return parallelism;
  }

  /** Operators' names and uids, by operator id. */
  public Map<String, String> operatorNames() {
    return operatorNames;
  }

  public RunDirectories directories() {
    return directories;
  }

  /** The state backend's short name or class name. */
  public String stateBackend() {
    return stateBackend;
  }

  /** The job's own jar, if the graph only refers to it. */
  public @Nullable String sharedJar() {
    return sharedJar;
  }

  /** A copy of the options as they were before main() could change them. */
  public Configuration clusterOptions() {
    return new Configuration(cluster);
  }
}
