package dev.baton.cli.logs;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Picks one job's lines from the log of a session's process, which is given line by line. An entry
 * is the job's if it holds one of the job's ids, and a stack trace goes with its entry. What a task
 * prints to standard output names no job, and is left out.
 *
 * <p>Since Flink 1.20 the job's id is in the logging context, which Baton adds to a session's
 * pattern. For an earlier Flink or another pattern, the ids of the job's tasks and slots are learnt
 * from the entries that connect them with the job.
 */
final class JobLines implements Predicate<String> {
  private static final Pattern ID = Pattern.compile("(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])");

  /** An entry begins with a date or a time, or is a JSON object. */
  private static final Pattern ENTRY =
      Pattern.compile("\\[?(\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d:\\d\\d)|\\{\"");

  private static final Pattern EXCEPTION =
      Pattern.compile("(Caused by: )?[\\w.$]+(Exception|Error|Throwable)\\b|Caused by: ");

  private static final Pattern FRAME =
      Pattern.compile("\\s+(at |\\.\\.\\. |Suppressed: |Caused by: )");

  /**
   * A task's id begins with that of its execution graph. The vertex's, which follows, is not
   * unique.
   */
  private static final Pattern INTRODUCTION =
      Pattern.compile(
          "(?:Created execution graph |Receive slot request |Received task .* \\()([0-9a-f]{32})");

  private final Predicate<String> isJobId;
  private final Set<String> learnt = new HashSet<>();
  private boolean inOwnEntry;

  /** An exception's message may have several lines, up to its first frame. */
  private boolean inMessage;

  JobLines(Predicate<String> isJobId) {
    this.isJobId = isJobId;
  }

  @Override
  public boolean test(String line) {
    boolean own =
        ID.matcher(line).results().map(MatchResult::group).anyMatch(isJobId.or(learnt::contains));
    if (ENTRY.matcher(line).lookingAt()) {
      inOwnEntry = own;
      inMessage = false;
    }
    boolean frame = FRAME.matcher(line).lookingAt();
    inMessage = !frame && (inMessage || EXCEPTION.matcher(line).lookingAt());
    Matcher introduction = INTRODUCTION.matcher(line);
    if (own && introduction.find()) {
      learnt.add(introduction.group(1));
    }
    return own || (inOwnEntry && (frame || inMessage));
  }
}
