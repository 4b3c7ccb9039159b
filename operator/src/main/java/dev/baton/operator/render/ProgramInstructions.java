package dev.baton.operator.render;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionMaps;
import dev.baton.api.config.Program;
import dev.baton.api.spec.PythonSpec;
import dev.baton.api.spec.SqlSpec;
import dev.baton.api.spec.SqlVariable;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.List;
import java.util.Objects;

/** Tells a submitter what to run. Every kind of program comes down to a class and its arguments. */
final class ProgramInstructions {

  private static final String PYTHON_DRIVER = "org.apache.flink.client.python.PythonDriver";
  private static final String SQL_PROGRAM = "dev.baton.submitter.sql.SqlProgram";
  private static final String SCRIPT = "script.sql";

  private ProgramInstructions() {}

  /** Adds the program to the instructions, and its files to their ConfigMap. */
  static void write(
      ObjectNode json, ConfigMapBuilder files, EffectiveSpec spec, boolean ranBefore) {
    Program program = spec.program().orElseThrow();
    ArrayNode args = json.putArray("args");
    if (program instanceof Program.Java java) {
      json.put("jar", java.jarPath().orElse(null))
          .put("entryClass", java.entryClass().orElse(null));
      java.jarUri()
          .ifPresent(
              uri ->
                  OptionMaps.of(spec.options(), OptionKeys.ARTIFACT_HEADERS)
                      .forEach(json.put("jarUri", uri).putObject("jarHeaders")::put));
      java.args().forEach(args::add);
      return;
    }
    if (program instanceof Program.Python python) {
      json.put("entryClass", PYTHON_DRIVER);
      python(python.python(), args, json.withObjectProperty("options"));
      python.args().forEach(args::add);
      return;
    }
    json.put("entryClass", SQL_PROGRAM);
    sql(((Program.Sql) program).sql(), args, files);
    if (ranBefore) {
      args.add("--ran-before");
    }
  }

  /**
   * Mounts what the instructions refer to and the submitter's ConfigMap does not hold.
   *
   * <p>So every attempt reads a variable's Secret anew. The same holds for the script's ConfigMap
   * if the revision has no copy of the script, as one that Baton 0.1 recorded has not.
   */
  static void mountIn(FlinkPod pod, EffectiveSpec spec) {
    if (spec.program().orElseThrow() instanceof Program.Sql program) {
      if (program.sql().configMapKeyRef() != null) {
        pod.mountConfigMapKey("sql", program.sql().configMapKeyRef(), SCRIPT);
      }
      for (SqlVariable variable : variables(program.sql())) {
        if (variable.secretKeyRef() != null) {
          pod.mountSecret(variable.secretKeyRef(), file(variable));
        }
      }
    }
  }

  private static void python(PythonSpec python, ArrayNode args, ObjectNode options) {
    boolean module = python.file() == null || python.file().isBlank();
    // The driver takes no option of its own after "--".
    args.add(module ? "-pym" : "-py").add(module ? python.module() : python.file()).add("--");
    if (python.files() != null && !python.files().isEmpty()) {
      options.put("python.files", String.join(",", python.files()));
    }
    if (python.interpreter() != null && !python.interpreter().isBlank()) {
      options
          .put("python.client.executable", python.interpreter())
          .put("python.executable", python.interpreter());
    }
  }

  private static void sql(SqlSpec sql, ArrayNode args, ConfigMapBuilder files) {
    args.add(
        FlinkPod.DIRECTORY
            + (sql.configMapKeyRef() == null
                ? "attempt/" + addScript(Objects.requireNonNull(sql.script()), files)
                : "sql/" + SCRIPT));
    for (SqlVariable variable : variables(sql)) {
      if (variable.value() != null) {
        files.addToData(file(variable), variable.value());
      }
      args.add(variable.name())
          .add(
              FlinkPod.DIRECTORY
                  + (variable.value() != null ? "attempt/" : "secrets/")
                  + file(variable));
    }
  }

  /** Returns the name of its file. */
  private static String addScript(String script, ConfigMapBuilder files) {
    if (!LongScripts.isLong(script)) {
      files.addToData(SCRIPT, script);
      return SCRIPT;
    }
    files.addToBinaryData(SCRIPT + ".gz", LongScripts.compress(script));
    return SCRIPT + ".gz";
  }

  private static List<SqlVariable> variables(SqlSpec sql) {
    return Objects.requireNonNullElse(sql.variables(), List.of());
  }

  private static String file(SqlVariable variable) {
    return "sql-" + variable.name();
  }
}
