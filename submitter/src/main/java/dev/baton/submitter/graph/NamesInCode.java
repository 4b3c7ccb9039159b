package dev.baton.submitter.graph;

import dev.baton.submitter.report.Secrets;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.util.MathUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The texts in each operator's own code that could name a state. Flink carries a state along
 * whether or not the job registers it, and shows no difference. But a name that one version's code
 * has and the next one's lacks is most likely that of a state which has been left behind.
 */
public final class NamesInCode {
  private static final Logger LOG = LoggerFactory.getLogger(NamesInCode.class);
  private static final Pattern PLATFORM =
      Pattern.compile("\\[.*|(java|javax|jdk|sun|scala|kotlin|org\\.apache\\.flink)\\..*");
  private static final int MOST_TEXTS = 500;

  private final Map<String, StreamNode> nodes;
  private final ClassLoader loader;
  private final Secrets secrets;
  private final Map<String, ClassConstants> classFiles = new HashMap<>();
  private @Nullable Map<String, Set<String>> hashes;

  NamesInCode(Map<String, StreamNode> nodes, ClassLoader loader, Secrets secrets) {
    this.nodes = nodes;
    this.loader = loader;
    this.secrets = secrets;
  }

  /**
   * Short hashes by operator id. An operator is left out if it has no code of the user's. The code
   * is read at the first call.
   */
  public synchronized Map<String, Set<String>> hashes() {
    if (hashes == null) {
      Map<String, Set<String>> operators = new TreeMap<>();
      nodes.forEach((id, node) -> in(node).ifPresent(found -> operators.put(id, found)));
      classFiles.clear();
      hashes = Collections.unmodifiableMap(operators);
    }
    return hashes;
  }

  /** It has 16 bits, so that many texts share each value and none can be told from its hash. */
  public static String hash(String text) {
    return Integer.toHexString(MathUtils.murmurHash(text.hashCode()) & 0xffff);
  }

  private Optional<Set<String>> in(StreamNode node) {
    try (Contents contents = new Contents()) {
      contents.writeObject(node.getOperatorFactory());
      Set<String> texts = new HashSet<>(contents.texts);
      for (String name : contents.classes) {
        ClassConstants own = constants(name);
        texts.addAll(own.texts);
        for (String used : own.classes) {
          if (!PLATFORM.matcher(used).matches() && makesDescriptors(constants(used))) {
            texts.addAll(constants(used).texts);
          }
        }
      }
      if (contents.classes.isEmpty() || texts.size() > MOST_TEXTS) {
        return Optional.empty();
      }
      return Optional.of(
          texts.stream()
              // Even a short hash would rule out most guesses at a password.
              .filter(text -> secrets.redact(text).equals(text))
              .map(NamesInCode::hash)
              .collect(Collectors.toCollection(TreeSet::new)));
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      // This serves a warning, and must not keep a job from running.
      LOG.debug("The code of the operator {} cannot be read.", node.getOperatorName(), e);
      return Optional.empty();
    }
  }

  private static boolean makesDescriptors(ClassConstants helper) {
    return helper.classes.stream().anyMatch(each -> each.endsWith("StateDescriptor"));
  }

  private ClassConstants constants(String className) throws IOException {
    ClassConstants constants = classFiles.get(className);
    if (constants == null) {
      constants = ClassConstants.of(className, loader);
      classFiles.put(className, constants);
    }
    return constants;
  }

  /** Notes the texts and the user's classes in an operator, as Flink would send it to its tasks. */
  private static final class Contents extends ObjectOutputStream {
    final Set<String> texts = new HashSet<>();
    final Set<String> classes = new HashSet<>();

    Contents() throws IOException {
      super(new Discarding());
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

  /** A function may hold a large table, of which no second copy is needed. */
  private static final class Discarding extends OutputStream {
    @Override
    public void write(int unused) {}

    @Override
    public void write(byte[] bytes, int offset, int length) {}
  }
}
