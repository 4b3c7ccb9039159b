package dev.baton.submitter.graph;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.util.MathUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The texts in each operator's own code that could name a state. Flink carries a state along
 * whether or not the job registers it, and shows no difference. But a name that one version's code
 * has and the next one's lacks is that of a state which has been left behind.
 */
public final class NamesInCode {
  private static final Logger LOG = LoggerFactory.getLogger(NamesInCode.class);
  private static final Pattern PLATFORM =
      Pattern.compile("\\[.*|(java|javax|jdk|sun|scala|kotlin|org\\.apache\\.flink)\\..*");
  private static final int MOST_TEXTS = 500;

  /** The tags of a class file's constants. */
  private static final int CLASS = 7;

  private static final int STRING = 8;

  private NamesInCode() {}

  /** Short hashes by operator id. An operator is left out if it has no code of the user's. */
  static Map<String, Set<String>> of(Pipeline pipeline, ClassLoader loader) {
    Map<String, Set<String>> operators = new TreeMap<>();
    if (pipeline instanceof StreamGraph) {
      StreamGraph graph = (StreamGraph) pipeline;
      new StreamGraphHasherV2()
          .traverseStreamGraphAndGenerateHashes(graph)
          .forEach(
              (node, id) ->
                  in(graph.getStreamNode(node).getOperatorFactory(), loader)
                      .ifPresent(
                          hashes -> operators.put(new OperatorID(id).toHexString(), hashes)));
    }
    return operators;
  }

  /** So short that it tells nothing of a password in a function's field. */
  public static String hash(String text) {
    return Integer.toHexString(MathUtils.murmurHash(text.hashCode()) & 0xffff);
  }

  private static Optional<Set<String>> in(@Nullable Object operator, ClassLoader loader) {
    try (Contents contents = new Contents()) {
      contents.writeObject(operator);
      Set<String> texts = new HashSet<>(contents.texts);
      for (String name : contents.classes) {
        Constants own = new Constants(name, loader);
        texts.addAll(own.texts);
        for (String used : own.classes) {
          Constants helper = PLATFORM.matcher(used).matches() ? own : new Constants(used, loader);
          if (helper.classes.stream().anyMatch(each -> each.endsWith("StateDescriptor"))) {
            texts.addAll(helper.texts);
          }
        }
      }
      return contents.classes.isEmpty() || texts.size() > MOST_TEXTS
          ? Optional.empty()
          : Optional.of(
              texts.stream().map(NamesInCode::hash).collect(Collectors.toCollection(TreeSet::new)));
    } catch (IOException | RuntimeException e) {
      LOG.debug("An operator's code cannot be read.", e);
      return Optional.empty();
    }
  }

  /** Notes the texts and the user's classes in an operator, as Flink would send it to its tasks. */
  private static final class Contents extends ObjectOutputStream {
    final Set<String> texts = new HashSet<>();
    final Set<String> classes = new HashSet<>();

    Contents() throws IOException {
      super(new ByteArrayOutputStream());
      enableReplaceObject(true);
    }

    @Override
    protected void annotateClass(Class<?> type) {
      if (!PLATFORM.matcher(type.getName()).matches()) {
        classes.add(type.getName());
      }
    }

    @Override
    protected Object replaceObject(Object object) {
      if (object instanceof String) {
        texts.add((String) object);
      }
      return object;
    }
  }

  /** The texts and the classes that one class file mentions; none if there is no such file. */
  private static final class Constants {
    final Set<String> texts = new HashSet<>();
    final Set<String> classes = new HashSet<>();

    Constants(String className, ClassLoader loader) throws IOException {
      try (InputStream in = loader.getResourceAsStream(className.replace('.', '/') + ".class")) {
        if (in != null) {
          read(new ClassReader(in));
        }
      }
    }

    private void read(ClassReader file) {
      char[] buffer = new char[file.getMaxStringLength()];
      for (int i = 1; i < file.getItemCount(); i++) {
        int offset = file.getItem(i);
        int tag = offset == 0 ? 0 : file.readByte(offset - 1);
        if (tag == STRING) {
          texts.add(file.readUTF8(offset, buffer));
        } else if (tag == CLASS) {
          classes.add(file.readUTF8(offset, buffer).replace('/', '.'));
        }
      }
    }
  }
}
