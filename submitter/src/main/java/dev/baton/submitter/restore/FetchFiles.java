package dev.baton.submitter.restore;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The function of the staging job. Each subtask fetches the files that its slot is to have. */
public final class FetchFiles extends RichMapFunction<Long, Long> {
  /** The accumulator with the bytes of all slots' files that are on their TaskManagers. */
  public static final String STAGED_BYTES = "staged";

  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(FetchFiles.class);

  /** The subtasks in one TaskManager share its directory and its budget. */
  private static final Map<String, Round> ROUNDS = new ConcurrentHashMap<>();

  private final JobID forJob;
  private final String parent;
  private final Transfers transfers;
  private final ArrayList<List<StateFile>> bySlot;

  public FetchFiles(JobID forJob, ReadableConfig options, List<List<StateFile>> bySlot) {
    this.forJob = forJob;
    parent = StagingDirectory.parentIn(options);
    transfers = new Transfers(options);
    this.bySlot = new ArrayList<>(bySlot);
  }

  @Override
  public Long map(Long signal) throws Exception {
    StreamingRuntimeContext context = (StreamingRuntimeContext) getRuntimeContext();
    StagingDirectory directory =
        StagingDirectory.of(parent, context.getTaskManagerRuntimeInfo(), forJob);
    LongCounter staged = context.getLongCounter(STAGED_BYTES);
    Round round =
        ROUNDS.computeIfAbsent(
            context.getJobInfo().getJobId() + "@" + directory.path(), id -> new Round(directory));
    DiskBudget budget = round.begin(bySlot);
    try (CloseableRegistry cancellation = new CloseableRegistry()) {
      transfers.run(
          bySlot.get(context.getTaskInfo().getIndexOfThisSubtask()),
          file -> {
            boolean there = round.stage(file, budget, cancellation);
            synchronized (staged) {
              staged.add(there ? file.size() : 0);
            }
            return there;
          });
    }
    return signal;
  }

  /** One staging job's work in one TaskManager. */
  private static final class Round {
    private final StagingDirectory directory;
    private final Map<String, String> sources = new ConcurrentHashMap<>();
    private final Map<Path, Object> locks = new ConcurrentHashMap<>();
    private @Nullable DiskBudget budget;

    Round(StagingDirectory directory) {
      this.directory = directory;
    }

    /** The first caller removes what is damaged, and what RocksDB has compacted away. */
    synchronized DiskBudget begin(List<List<StateFile>> bySlot) throws IOException {
      if (budget == null) {
        if (!directory.exists()) {
          directory.create();
          StagedFilesWatch.start(directory);
        }
        directory.deleteLeftovers();
        Set<String> current = new HashSet<>();
        bySlot.forEach(files -> files.forEach(file -> current.add(file.stagedName())));
        sources.putAll(directory.intactFiles());
        sources.keySet().retainAll(current);
        budget =
            new DiskBudget(directory.path(), directory.retain(sources.keySet()), System.getenv());
      }
      return budget;
    }

    boolean stage(StateFile file, DiskBudget budget, CloseableRegistry cancellation) {
      String name = file.stagedName();
      synchronized (locks.computeIfAbsent(directory.file(name), path -> new Object())) {
        try {
          String source = sources.get(name);
          if (source != null && directory.holds(file, source, cancellation)) {
            return true;
          }
          if (!budget.reserve(file.size())) {
            LOG.info("{} is not staged, since the disk has no room to spare.", file.source());
            return false;
          }
          try {
            directory.fetch(file, cancellation);
          } finally {
            budget.settle(file.size());
          }
          sources.put(name, file.source());
          return true;
        } catch (IOException e) {
          // The running job deletes a file once no checkpoint needs it.
          LOG.info("{} is not staged: {}", file.source(), e.toString());
          return false;
        }
      }
    }
  }
}
