package dev.baton.testjob;

import dev.baton.examples.ledger.LedgerJob;
import dev.baton.examples.ledger.LedgerWriter;
import java.util.function.Consumer;
import org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A program for Flink's command line that starts a JobManager and a TaskManager in the same JVM,
 * and runs a short job on them. That JVM thus loads the classes that any pod of a test needs.
 */
public final class WholeCluster {
  private WholeCluster() {}

  public static void main(String[] args) throws Exception {
    start(StandaloneSessionClusterEntrypoint::main);
    start(TaskManagerRunner::runTaskManagerProcessSecurely);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    LedgerJob.runningTotals(LedgerJob.numbers(env, 50, 100))
        .flatMap(new LedgerWriter("/tmp/output", "v1"));
    env.execute();
  }

  private static void start(Consumer<String[]> process) {
    Thread thread =
        new Thread(
            () -> process.accept(new String[] {"--configDir", System.getenv("FLINK_CONF_DIR")}));
    thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    thread.start();
  }
}
