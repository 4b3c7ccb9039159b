package dev.baton.api.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.CoreOptions;
import org.junit.jupiter.api.Test;

/**
 * A wrong type in the table would refuse a good spec, and a wrong former name would lose an option.
 */
class OptionCatalogTest {
  private static final Map<String, String> TYPES =
      Map.of(
          "Boolean",
          "boolean",
          "Integer",
          "int",
          "Long",
          "long",
          "Float",
          "number",
          "Double",
          "number",
          "Duration",
          "duration",
          "MemorySize",
          "size");

  @Test
  void agreesWithFlinksOwnDefinitions() throws Exception {
    Set<String> sections =
        OptionCatalog.names().stream()
            .map(Spellings::newest)
            .map(OptionCatalogTest::section)
            .collect(Collectors.toSet());
    List<ConfigOption<?>> options =
        flinksCoreOptions().stream()
            .filter(
                option -> sections.contains(section(option.key())) && !option.key().contains("<"))
            .toList();
    assertThat(options).hasSizeGreaterThan(400);
    for (ConfigOption<?> option : options) {
      assertThat(OptionCatalog.find(option.key())).as(option.key()).isPresent();
      OptionCatalog.Entry entry = OptionCatalog.find(option.key()).orElseThrow();
      List<String> fallbacks = new ArrayList<>();
      option.fallbackKeys().forEach(fallback -> fallbacks.add(fallback.getKey()));
      assertThat(entry.key()).isEqualTo(option.key());
      assertThat(entry.formerKeys())
          .as(option.key())
          .isSubsetOf(fallbacks)
          .isSortedAccordingTo(Comparator.comparingInt(fallbacks::indexOf));
      assertThat(entry.type().split("\\|", -1)).as(option.key()).containsAll(typeOf(option));
    }
  }

  private static String section(String key) {
    return key.split("\\.", 2)[0];
  }

  private static List<String> typeOf(ConfigOption<?> option) throws ReflectiveOperationException {
    Class<?> type = (Class<?>) call(option, "getClazz");
    if ((Boolean) call(option, "isList")) {
      return List.of("text");
    }
    return type.isEnum()
        ? Stream.of(type.getEnumConstants()).map(Object::toString).toList()
        : List.of(TYPES.getOrDefault(type.getSimpleName(), "text"));
  }

  private static Object call(ConfigOption<?> option, String name)
      throws ReflectiveOperationException {
    Method method = ConfigOption.class.getDeclaredMethod(name);
    method.setAccessible(true);
    return method.invoke(option);
  }

  private static List<ConfigOption<?>> flinksCoreOptions() throws Exception {
    List<ConfigOption<?>> options = new ArrayList<>();
    try (JarFile jar =
        new JarFile(
            Path.of(CoreOptions.class.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toFile())) {
      for (String entry :
          jar.stream()
              .map(Object::toString)
              .filter(name -> name.matches("org/apache/flink/configuration/\\w+Options.class"))
              .toList()) {
        for (Field field :
            Class.forName(entry.replace(".class", "").replace('/', '.')).getFields()) {
          if (field.get(null) instanceof ConfigOption<?> option) {
            options.add(option);
          }
        }
      }
    }
    return options;
  }
}
