package dev.baton.submitter.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.submitter.report.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.util.IOUtils;

/**
 * The main() of a job that is a SQL script. All its INSERTs become one job.
 *
 * <p>Arguments: the script's file, then a name and a file for each variable. Last comes {@code
 * --ran-before} for a revision that has run before. Its statements are not checked, because it must
 * be able to recover.
 */
public final class SqlProgram {

  private static final String LITERAL = "'((?:[^']|'')*+)'";
  private static final Pattern SET =
      Pattern.compile(
          "(?is)SET\\s+(?:" + LITERAL + "|([^\\s=']+))\\s*=\\s*(?:" + LITERAL + "|([^'].*))");
  private static final Pattern SET_BEGINS =
      Pattern.compile(
          "(?is)^(BEGIN\\s+STATEMENT\\s+SET|EXECUTE\\s+STATEMENT\\s+SET\\s+BEGIN|EXECUTE(?=\\s+INSERT))\\s*");

  private final TableEnvironment tables;
  private final StatementSet inserts;
  private final boolean ranBefore;
  private boolean anyInsert;

  private SqlProgram(TableEnvironment tables, boolean ranBefore) {
    this.ranBefore = ranBefore;
    this.tables = tables;
    this.inserts = tables.createStatementSet();
  }

  public static void main(String[] args) throws IOException {
    Map<String, String> variables = new HashMap<>();
    for (int i = 1; i + 1 < args.length; i += 2) {
      variables.put(args[i], read(args[i + 1]));
    }
    List<SqlScript.Statement> statements = SqlScript.parse(readScript(args[0]), variables);

    // Some options, such as the runtime mode, count only when the environment is made.
    Configuration first = new Configuration();
    for (SqlScript.Statement statement : statements) {
      Matcher set = SET.matcher(statement.text);
      if (set.matches()
          && text(set, 1).matches("execution\\.runtime-mode|table\\.(builtin|catalog)-.*")) {
        first.setString(text(set, 1), text(set, 3));
      }
    }
    boolean ranBefore = args[args.length - 1].equals("--ran-before");
    if (!ranBefore) {
      SingleJob.require(statements);
    }
    SqlProgram program = new SqlProgram(TableEnvironment.create(first), ranBefore);
    for (SqlScript.Statement statement : statements) {
      try {
        program.run(statement.text);
      } catch (RuntimeException e) {
        throw new Problem("The statement on line " + statement.line + " of the script failed", e);
      }
    }
    if (program.anyInsert) {
      program.inserts.execute();
    }
  }

  private void run(String written) {
    String statement = SET_BEGINS.matcher(written).replaceFirst("");
    Matcher set = SET.matcher(statement);
    if (set.matches()) {
      tables.getConfig().set(text(set, 1), text(set, 3));
    } else if (statement.matches("(?is)(INSERT|UPSERT)\\b.*")) {
      inserts.addInsertSql(statement);
      anyInsert = true;
    } else if (statement.matches("(?is)(\\(|(SELECT|WITH|VALUES|TABLE)\\b).*")) {
      throw new IllegalArgumentException("A query has nowhere to show its rows. Use INSERT INTO.");
    } else if (!statement.isEmpty() && !statement.equalsIgnoreCase("END")) {
      if (!ranBefore) {
        harmful().refuse(statement);
      }
      tables.executeSql(statement);
    }
  }

  /** As the catalogs stand after the statements so far. */
  private HarmfulStatements harmful() {
    String store =
        tables
            .getConfig()
            .get(ConfigOptions.key("table.catalog-store.kind").stringType().noDefaultValue());
    return new HarmfulStatements(
        tables.getCurrentCatalog(),
        name ->
            tables
                .getCatalog(name)
                .filter(catalog -> catalog.getClass() != GenericInMemoryCatalog.class)
                .isPresent(),
        store != null && !store.equals("generic_in_memory"));
  }

  /** The quoted text in this group, or else the bare text in the next. */
  private static String text(Matcher set, int group) {
    return set.group(group) != null ? set.group(group).replace("''", "'") : set.group(group + 1);
  }

  /** The operator compresses a long one. */
  private static String readScript(String file) throws IOException {
    if (!file.endsWith(".gz")) {
      return read(file);
    }
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    IOUtils.copyBytes(new GZIPInputStream(Files.newInputStream(Paths.get(file))), text);
    return new String(text.toByteArray(), UTF_8);
  }

  private static String read(String file) throws IOException {
    return new String(Files.readAllBytes(Paths.get(file)), UTF_8);
  }
}
