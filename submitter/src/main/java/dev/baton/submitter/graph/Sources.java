package dev.baton.submitter.graph;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;

/** Whether the job comes to an end, as far as its sources tell. */
public final class Sources {
  /** A generator is "bounded" even if it counts to Long.MAX_VALUE, but no job gets that far. */
  private static final double ENDLESS_COUNT = 1e15;

  private static final String GENERATOR =
      "org.apache.flink.connector.datagen.source.DataGeneratorSource";

  /**
   * A source function cannot declare that it is bounded. These functions of Flink's are known to
   * end.
   */
  private static final Pattern BOUNDED_FUNCTION =
      Pattern.compile(
          "org\\.apache\\.flink\\..*\\.(From(Elements|Iterator|SplittableIterator)Function|StatefulSequenceSource)");

  private final Set<String> all = new TreeSet<>();
  private final Set<String> unbounded = new TreeSet<>();
  private boolean mayEnd = true;

  Sources(Pipeline pipeline) throws ReflectiveOperationException {
    if (pipeline instanceof StreamGraph) {
      for (StreamNode node : ((StreamGraph) pipeline).getStreamNodes()) {
        if (node.getInEdges().isEmpty()) {
          add(node);
        }
      }
    }
  }

  private void add(StreamNode node) throws ReflectiveOperationException {
    StreamOperatorFactory<?> factory = node.getOperatorFactory();
    boolean bounded;
    if (factory instanceof SourceOperatorFactory) {
      bounded =
          ((SourceOperatorFactory<?>) factory).getBoundedness() == Boundedness.BOUNDED
              && !countsWithoutEnd(field(factory, SourceOperatorFactory.class, "source"));
      mayEnd &= bounded;
    } else {
      bounded =
          factory instanceof InputFormatOperatorFactory
              || (factory instanceof UdfStreamOperatorFactory
                  && ends(((UdfStreamOperatorFactory<?>) factory).getUserFunction()));
    }
    // A name is the user's text, and may hold a secret.
    String name = Integer.toHexString(node.getOperatorName().hashCode());
    all.add(name);
    if (!bounded) {
      unbounded.add(name);
    }
  }

  private static boolean ends(Object function) throws IllegalAccessException {
    Class<?> type = function.getClass();
    return type.getSimpleName().equals("ContinuousFileMonitoringFunction")
        ? field(function, type, "watchType").toString().equals("PROCESS_ONCE")
        : BOUNDED_FUNCTION.matcher(type.getName()).matches();
  }

  private static boolean countsWithoutEnd(Object source) throws ReflectiveOperationException {
    Object counter =
        source.getClass().getName().equals(GENERATOR)
            ? field(source, source.getClass(), "numberSource")
            : source;
    return counter instanceof NumberSequenceSource
        && (double) ((NumberSequenceSource) counter).getTo()
                - ((NumberSequenceSource) counter).getFrom()
            > ENDLESS_COUNT;
  }

  /**
   * Returns the owner itself if a later Flink has no such field. The boundedness that the source
   * declares then decides.
   */
  private static Object field(Object owner, Class<?> type, String name)
      throws IllegalAccessException {
    for (Field field : type.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        field.setAccessible(true);
        return field.get(owner);
      }
    }
    return owner;
  }

  /** False only if a source is known to have no end. */
  public boolean mayEnd() {
    return mayEnd;
  }

  /** True only if every source is known to end. */
  public boolean bounded() {
    return unbounded.isEmpty();
  }

  /** A hash of each source's name. */
  public Set<String> all() {
    return Collections.unmodifiableSet(all);
  }

  /** Those that are not known to end. */
  public Set<String> unbounded() {
    return Collections.unmodifiableSet(unbounded);
  }
}
