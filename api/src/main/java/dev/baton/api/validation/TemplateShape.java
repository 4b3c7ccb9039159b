package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks a pod template against the Java model of a Pod, which would silently drop a misspelt key.
 */
final class TemplateShape {
  private static final ObjectMapper INTROSPECTOR = new ObjectMapper();
  private static final Map<JavaType, Map<String, JavaType>> FIELDS = new ConcurrentHashMap<>();
  private static final Pattern QUANTITY =
      Pattern.compile(
          "\\+?([0-9]{1,30}(\\.[0-9]{0,30})?|\\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?");

  private final FindingCollector findings;
  private boolean wellFormed = true;

  private TemplateShape(FindingCollector findings) {
    this.findings = findings;
  }

  /** Returns whether the template has no error. */
  static boolean check(String path, JsonNode template, FindingCollector findings) {
    return check(path, template, Pod.class, findings);
  }

  /** The same for any of Kubernetes' types. */
  static boolean check(String path, JsonNode node, Class<?> model, FindingCollector findings) {
    TemplateShape shape = new TemplateShape(findings);
    shape.visit(path, node, INTROSPECTOR.constructType(model));
    return shape.wellFormed;
  }

  static boolean isQuantity(String text) {
    return QUANTITY.matcher(text).matches();
  }

  private void visit(String path, JsonNode node, JavaType type) {
    if (node.isNull()) {
      return;
    }
    if (type.isCollectionLikeType()) {
      if (expect(node.isArray(), path, null, "must be a list; start each item with \"- \"")) {
        for (int i = 0; i < node.size(); i++) {
          visit(path + "[" + i + "]", node.get(i), type.getContentType());
        }
      }
    } else if (type.isMapLikeType()) {
      if (expect(
          node.isObject(), path, null, "must be a map; write one \"key: value\" on each line")) {
        node.forEachEntry(
            (key, value) -> visit(path + "[" + key + "]", value, type.getContentType()));
      }
    } else if (type.hasRawClass(String.class)) {
      expect(node.isValueNode(), path, node, "must be text; put the value in quotes");
    } else if (type.hasRawClass(Boolean.class)) {
      expect(node.isBoolean(), path, node, "must be true or false, without quotes");
    } else if (type.hasRawClass(Integer.class) || type.hasRawClass(Long.class)) {
      boolean small = type.hasRawClass(Integer.class);
      expect(
          node.isIntegralNumber() && (small ? node.canConvertToInt() : node.canConvertToLong()),
          path,
          node,
          "must be a whole number of at most " + (small ? 32 : 64) + " bits, without quotes");
    } else if (type.hasRawClass(IntOrString.class)) {
      expect(node.isTextual() || node.isInt(), path, node, "must be a whole number or a name");
    } else if (type.hasRawClass(Quantity.class)) {
      expect(
          isQuantity(node.asText()),
          path,
          node,
          "must be a Kubernetes quantity, such as 500m, 2 or 512Mi");
    } else if (expect(
        node.isObject(), path, null, "must be an object; write its fields as \"key: value\"")) {
      Map<String, JavaType> fields = fields(type);
      node.forEachEntry(
          (key, value) -> {
            JavaType field = fields.get(key);
            if (field != null) {
              visit(path + "." + key, value, field);
            } else if (!fields.isEmpty()) {
              expect(
                  false,
                  path + "." + key,
                  null,
                  "is not a field of "
                      + type.getRawClass().getSimpleName()
                      + "; "
                      + suggestion(key, fields));
            }
          });
    }
  }

  private boolean expect(boolean holds, String path, @Nullable JsonNode value, String advice) {
    if (!holds) {
      findings.error(path, value, advice);
      wellFormed = false;
    }
    return holds;
  }

  /** The usual mistakes are a misspelling, and a field indented one level too little. */
  private static String suggestion(String key, Map<String, JavaType> fields) {
    return Misspellings.among(fields.keySet(), key)
        .or(
            () ->
                fields.entrySet().stream()
                    .filter(
                        field ->
                            Set.of("metadata", "spec", "containers", "securityContext")
                                    .contains(field.getKey())
                                && fields(itemOf(field.getValue())).containsKey(key))
                    .map(
                        field ->
                            field.getKey()
                                + (field.getValue().isContainerType() ? "[]." : ".")
                                + key)
                    .findFirst())
        .map(meant -> "did you mean " + meant + "?")
        .orElse("remove it, or check its indentation against \"kubectl explain pod\"");
  }

  private static JavaType itemOf(JavaType type) {
    return type.isContainerType() ? type.getContentType() : type;
  }

  private static Map<String, JavaType> fields(JavaType type) {
    return FIELDS.computeIfAbsent(
        type,
        model -> {
          Map<String, JavaType> fields = new TreeMap<>();
          INTROSPECTOR
              .getSerializationConfig()
              .introspect(model)
              .findProperties()
              .forEach(property -> fields.put(property.getName(), property.getPrimaryType()));
          fields.remove("additionalProperties");
          return fields;
        });
  }
}
