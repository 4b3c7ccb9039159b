package dev.baton.submitter.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.client.program.ProgramInvocationException;

/** Finds the few lines of an exception that tell a person what went wrong. */
public final class Causes {
  private static final int DEEPEST_CHAIN = 50;
  private static final int OUTER_CAUSES = 2;
  private static final int FRAMES = 3;
  private static final Pattern PLATFORM =
      Pattern.compile(
          "(java|javax|jdk|sun|scala|dev\\.baton\\.submitter)\\..*|org\\.apache\\.flink\\.(?!.*\\bexamples\\.).*");

  private Causes() {}

  /** The first exceptions of the chain and its root cause, each only if it says something new. */
  public static String describe(Throwable failure) {
    List<Throwable> chain = chain(failure);
    StringBuilder text = new StringBuilder(sentence(chain.get(0)));
    for (int i = 1; i < chain.size(); i++) {
      String cause = sentence(chain.get(i));
      if ((i < OUTER_CAUSES || i == chain.size() - 1) && text.indexOf(cause) < 0) {
        text.append("; caused by ").append(cause);
      }
    }
    return text.toString();
  }

  private static String sentence(Throwable t) {
    boolean forUsers = t instanceof Problem || t instanceof ProgramInvocationException;
    return forUsers ? String.valueOf(t.getMessage()) : t.toString();
  }

  /** As {@link #describe}, followed by the first frames of user code. */
  public static String describeWithFrames(Throwable failure) {
    List<Throwable> chain = chain(failure);
    Collections.reverse(chain);
    return describe(failure)
        + chain.stream()
            .map(cause -> userFrames(cause.getStackTrace()))
            .filter(frames -> !frames.isEmpty())
            .findFirst()
            .orElse("");
  }

  /** The first frames that belong neither to Java nor to Flink, each after " at ". */
  public static String userFrames(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> !PLATFORM.matcher(frame.getClassName()).matches())
        .limit(FRAMES)
        .map(frame -> " at " + frame)
        .collect(Collectors.joining());
  }

  private static List<Throwable> chain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = failure; t != null && chain.size() < DEEPEST_CHAIN; t = t.getCause()) {
      chain.add(t);
    }
    while (chain.size() > 1 && onlyWraps(chain.get(0))) {
      chain.remove(0);
    }
    return chain;
  }

  private static boolean onlyWraps(Throwable t) {
    return t instanceof ExecutionException
        || t instanceof CompletionException
        || (t instanceof ProgramInvocationException
            && String.valueOf(t.getMessage()).startsWith("The main method caused an error"));
  }
}
