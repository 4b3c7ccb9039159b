package dev.baton.submitter.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses statements that destroy something. A script is run for every attempt, while the old job
 * still runs, and before anything is checked. So no statement of it may destroy what outlives the
 * submitter.
 *
 * <p>TRUNCATE, DELETE, UPDATE, CALL and STOP JOB are always refused. Outside an in-memory catalog,
 * so are DROP, REPLACE, and an ALTER that does more than add or set. SQL that a user's own main()
 * executes does not pass through here.
 */
final class HarmfulStatements {
  private static final String PART = "`(?:[^`]|``)*+`|[^\\s.`(]++";
  private static final Pattern NAME_PART = Pattern.compile(PART);
  private static final Pattern ALWAYS =
      Pattern.compile("(?is)(TRUNCATE|DELETE|UPDATE|CALL|STOP)\\b.*");
  private static final Pattern IN_A_CATALOG =
      Pattern.compile(
          "(?is)(DROP|ALTER|REPLACE|CREATE\\s+OR\\s+REPLACE)\\s+(?:MATERIALIZED\\s+)?(TABLE|VIEW|FUNCTION|DATABASE|MODEL)\\b\\s*(?:IF\\s+EXISTS\\b\\s*)?((?:"
              + PART
              + ")(?:\\s*\\.\\s*(?:"
              + PART
              + "))*+)(.*)");
  private static final Pattern REMOVES = Pattern.compile("(?i)\\b(DROP|RENAME|MODIFY|RESET)\\b");

  private final String currentCatalog;
  private final Predicate<String> persistent;
  private final boolean catalogStore;

  /**
   * @param persistent whether the catalog of that name outlives this process
   * @param catalogStore whether the list of catalogs does
   */
  HarmfulStatements(String currentCatalog, Predicate<String> persistent, boolean catalogStore) {
    this.currentCatalog = currentCatalog;
    this.persistent = persistent;
    this.catalogStore = catalogStore;
  }

  void refuse(String statement) {
    Matcher always = ALWAYS.matcher(statement);
    Matcher change = IN_A_CATALOG.matcher(statement);
    if (always.matches()) {
      throw refusal(always.group(1));
    }
    if (change.matches() && removes(change) && persistent.test(catalog(change))) {
      throw refusal(change.group(1) + " " + change.group(2) + " in the catalog " + catalog(change));
    }
    if (statement.matches("(?is)DROP\\s+CATALOG\\b.*") && catalogStore) {
      throw refusal("DROP CATALOG with a catalog store");
    }
  }

  private static boolean removes(Matcher change) {
    return !change.group(1).equalsIgnoreCase("ALTER")
        || REMOVES.matcher(SqlScript.withoutQuotedText(change.group(4))).find()
        || change.group(4).matches("(?is)\\s*AS\\b.*");
  }

  private String catalog(Matcher change) {
    List<String> parts = new ArrayList<>();
    for (Matcher part = NAME_PART.matcher(change.group(3)); part.find(); ) {
      parts.add(part.group().replaceAll("^`|`$", "").replace("``", "`"));
    }
    int qualified = change.group(2).equalsIgnoreCase("DATABASE") ? 2 : 3;
    return parts.size() == qualified ? parts.get(0) : currentCatalog;
  }

  private static IllegalArgumentException refusal(String what) {
    return new IllegalArgumentException(
        what
            + " is refused, because the script runs beside the live job and again for every recovery. Run it once in a SQL client, and use CREATE ... IF NOT EXISTS or TEMPORARY objects here.");
  }
}
