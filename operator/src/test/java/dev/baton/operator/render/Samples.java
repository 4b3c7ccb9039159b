package dev.baton.operator.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** What the tests of this package render. */
final class Samples {
  static final Owner OWNER = new Owner("shop", "orders", "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10");
  static final KubernetesSerialization YAML = new KubernetesSerialization();

  private static final List<String> AWKWARD =
      List.of(
          "\"", "'", "\\", "\\n", "\n", "\r\n", "\t", " ", "#", ": ", "- ", "? ", "$HOME", "${a}",
          "$(id)", "`id`", "%s", "*", "&a", "!!int", "{", "[", "|", ">", "---", "null", "~", "true",
          "1e10", "007", "\0", "\u007f", "\u0085", "\u00a0", "\u2028", "\ufeff", "é", "状態", "😀");

  private Samples() {}

  static String resource(String name) {
    try (InputStream in = Samples.class.getResourceAsStream(name)) {
      return in == null ? "" : new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first cluster of the minimal spec, after an edit. */
  static ClusterManifests cluster(Consumer<ObjectNode> edit) {
    ObjectNode json = YAML.unmarshal(resource("minimal.spec.yaml"), ObjectNode.class);
    edit.accept(json);
    var spec = YAML.convertValue(json, FlinkDeploymentSpec.class);
    return new ClusterManifests(
        new Placement(OWNER, Revision.of(spec, Defaults.NONE), 1, true, false, null));
  }

  /** Text made of what YAML and shells treat specially, and of any other characters. */
  static String awkwardText(Random random, int pieces) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(pieces + 1); i > 0; i--) {
      int point = random.nextInt(random.nextBoolean() ? 0x100 : Character.MAX_CODE_POINT + 1);
      if (random.nextBoolean() || Character.getType(point) == Character.SURROGATE) {
        text.append(AWKWARD.get(random.nextInt(AWKWARD.size())));
      } else {
        text.appendCodePoint(point);
      }
    }
    return text.toString();
  }
}
