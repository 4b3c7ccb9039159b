package dev.baton.operator.revision;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the table "What a change does" in docs/upgrades.md complete and true. */
class ChangeTableTest {
  private static final Pattern ROW = Pattern.compile("(?m)^\\| ([^|]+) \\| `(.+)` \\|");
  private static final String UPGRADE = "An upgrade";
  private static final String NONCE = "An upgrade when set to a new value";

  record Field(String path, Class<?> type) {
    boolean isWithin(String listed) {
      return path.equals(listed) || path.startsWith(listed + ".");
    }
  }

  static Stream<Field> fields() {
    return fields("", FlinkDeploymentSpec.class);
  }

  private static Stream<Field> fields(String prefix, Class<?> model) {
    return Stream.of(model.getRecordComponents())
        .flatMap(
            (RecordComponent field) ->
                field.getType().isRecord()
                    ? fields(prefix + field.getName() + ".", field.getType())
                    : Stream.of(new Field(prefix + field.getName(), field.getType())));
  }

  @Test
  void listsOnlyFieldsThatExist() throws IOException {
    assertThat(table().keySet())
        .isNotEmpty()
        .allMatch(listed -> fields().anyMatch(field -> field.isWithin(listed)));
  }

  @ParameterizedTest
  @MethodSource("fields")
  void agreesWithRevisionIds(Field field) throws IOException {
    String effect =
        table().entrySet().stream()
            .filter(listed -> field.isWithin(listed.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(UPGRADE);
    Revision before = Specs.with("{}");
    Revision after = Specs.with(nested(field.path(), anotherValue(field)));

    assertThat(after.spec()).isNotEqualTo(before.spec());
    if (UPGRADE.equals(effect)) {
      assertThat(after.id()).isNotEqualTo(before.id());
      assertThat(after.changedFields(before)).containsExactly("spec." + field.path());
      return;
    }
    assertThat(after.id()).isEqualTo(before.id());
    if (field.path().matches(".*(restart|Redeploy)Nonce")) {
      assertThat(effect).isEqualTo(NONCE);
    } else {
      assertThat(effect).matches("(Nothing|Applied live|Stops or resumes).*");
    }
  }

  private static Map<String, String> table() throws IOException {
    String page = Files.readString(Path.of("..", "docs", "upgrades.md"));
    String section = page.split("## What a change does\n", -1)[1].split("\n#", -1)[0];
    return ROW.matcher(section)
        .results()
        .flatMap(
            row ->
                Stream.of(row.group(2).split("`, `", -1))
                    .map(field -> Map.entry(field, row.group(1))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static String nested(String path, String value) {
    return "{" + path.replace(".", ": {") + ": " + value + "}".repeat(path.split("\\.", -1).length);
  }

  private static String anotherValue(Field field) {
    Class<?> type = field.type();
    if (type.isEnum()) {
      return Specs.YAML.asJson(type.getEnumConstants()[1]);
    } else if (type == Boolean.class) {
      return "true";
    } else if (type == List.class) {
      return field.path().matches("job\\.(args|python\\.files)|upgradeOnChange\\..*")
          ? "[a]"
          : "[{option: a, name: a}]";
    } else if (type == Map.class) {
      return "{a: b}";
    } else if (field.path().endsWith("resources")) {
      return "{requests: {cpu: 3}}";
    } else if (type == JsonNode.class && !field.path().endsWith("cpu")) {
      return "{spec: {nodeName: a}}";
    }
    return "3";
  }
}
