package dev.baton.testjob;

import dev.baton.examples.ledger.Arguments;
import dev.baton.examples.ledger.Booking;
import dev.baton.examples.ledger.LedgerJob;
import dev.baton.examples.ledger.LedgerWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The ledger job with a {@link Saboteur} before its sink. It needs {@code --output}, {@code
 * --label} and {@code --switchboard}, and takes:
 *
 * <ul>
 *   <li>{@code --throw MESSAGE}: main() fails.
 *   <li>{@code --totals-uid UID}: renames the operator that has the keyed state.
 *   <li>{@code --mistake key-type|state-type|state-name|open|records|path|port}: see {@link
 *       Mistake}.
 *   <li>{@code --state-class NAME}: an operator declares a state of that class.
 *   <li>{@code --restore-from PATH}: main() itself names a snapshot to start from.
 *   <li>{@code --records N}: the job is bounded.
 *   <li>{@code --crash-after-checkpoints N}: a crash loop begins then.
 *   <li>{@code --note-env NAME}, {@code --note-file PATH}: main() notes what it sees there.
 *   <li>{@code --before collect|job}: a small job that main() executes first.
 *   <li>{@code --ledger-group NAME}: the slot sharing group of the last operator.
 *   <li>{@code --then execute-again|halt}: what main() does once the job is submitted.
 * </ul>
 */
public final class TestJob {
  private TestJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    Switchboard switchboard = new Switchboard(arguments.get("switchboard"), arguments.get("label"));
    switchboard.holdWhile(Fault.HOLD_MAIN);
    if (arguments.find("throw").isPresent()) {
      throw new IllegalStateException(arguments.get("throw"));
    }

    switchboard.note("library-in-main", BundledLibrary.origin());
    Optional<String> variable = arguments.find("note-env");
    if (variable.isPresent()) {
      switchboard.note("env", String.valueOf(System.getenv(variable.get())));
    }
    Optional<String> file = arguments.find("note-file");
    if (file.isPresent()) {
      switchboard.note("file", Files.readString(Path.of(file.get())));
    }

    lookUp(arguments.find("before").orElse("nothing"));
    submit(arguments, switchboard);
    String then = arguments.find("then").orElse("return");
    switchboard.note("then", then);
    if (then.equals("execute-again")) {
      submit(arguments, switchboard);
    } else if (then.equals("halt")) {
      Runtime.getRuntime().halt(137);
    }
  }

  private static void lookUp(String how) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    if (how.equals("collect")) {
      env.fromSequence(1, 3).executeAndCollect(3);
    } else if (how.equals("job")) {
      env.fromSequence(1, 3).print();
      env.execute("look-up");
    }
  }

  private static void submit(Arguments arguments, Switchboard switchboard) throws Exception {
    long records = arguments.find("records").map(Long::parseLong).orElse(Long.MAX_VALUE);
    long crashAfter = arguments.find("crash-after-checkpoints").map(Long::parseLong).orElse(-1L);
    Configuration options = new Configuration();
    arguments
        .find("restore-from")
        .ifPresent(path -> options.setString("execution.state-recovery.path", path));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(options);
    Mistake mistake = Mistake.named(arguments.find("mistake"));
    totals(LedgerJob.numbers(env, 50, records), mistake)
        .uid(arguments.find("totals-uid").orElse("totals"))
        .transform(
            "saboteur",
            TypeInformation.of(Booking.class),
            new Saboteur(
                switchboard, crashAfter, mistake, arguments.find("state-class").orElse("")))
        .uid("saboteur")
        .flatMap(new LedgerWriter(arguments.get("output"), arguments.get("label")))
        .uid("ledger")
        .slotSharingGroup(arguments.find("ledger-group").orElse("default"));
    env.executeAsync();
  }

  private static SingleOutputStreamOperator<Booking> totals(
      DataStream<Long> numbers, Mistake mistake) {
    if (mistake == Mistake.KEY_TYPE) {
      return numbers
          .keyBy(number -> "account " + Booking.accountOf(number), Types.STRING)
          .map(new OtherTotals())
          .name("totals");
    }
    if (mistake == Mistake.STATE_NAME) {
      return numbers.keyBy(Booking::accountOf, Types.INT).map(new RenamedTotals()).name("totals");
    }
    return mistake == Mistake.STATE_TYPE
        ? numbers.keyBy(Booking::accountOf, Types.INT).map(new OtherTotals()).name("totals")
        : LedgerJob.runningTotals(numbers);
  }
}
