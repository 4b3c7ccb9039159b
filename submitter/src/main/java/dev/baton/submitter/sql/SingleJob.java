package dev.baton.submitter.sql;

import dev.baton.submitter.report.Problem;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A script is one job. A statement that starts a job by itself would become that job, and the rest
 * of the script would be left out.
 */
final class SingleJob {
  private static final Pattern INNERMOST_PARENTHESES = Pattern.compile("\\([^()]*+\\)");
  private static final Pattern STARTS_A_JOB =
      Pattern.compile(
          "(?is)((CREATE\\s+(OR\\s+REPLACE\\s+)?|REPLACE\\s+)(TEMPORARY\\s+)?TABLE\\b.*\\bAS|(COMPILE\\s+AND\\s+)?EXECUTE\\s+PLAN)\\b.*");
  private static final Pattern INSERTS =
      Pattern.compile("(?is)(INSERT|UPSERT|BEGIN|EXECUTE\\s+(STATEMENT|INSERT))\\b.*");

  private SingleJob() {}

  static void require(List<SqlScript.Statement> statements) throws Problem {
    boolean inserts = statements.stream().anyMatch(each -> INSERTS.matcher(each.text).matches());
    for (int i = 0; i < statements.size(); i++) {
      SqlScript.Statement statement = statements.get(i);
      if ((inserts || i < statements.size() - 1) && startsAJob(statement.text)) {
        throw new Problem(
            "The statement on line "
                + statement.line
                + " of the script starts a job of its own, so the rest would not run. Write it as CREATE TABLE and INSERT INTO, or make it the last statement of a script without INSERT.");
      }
    }
  }

  /** A computed column has an AS too, but inside parentheses. */
  private static boolean startsAJob(String statement) {
    String outer = SqlScript.withoutQuotedText(statement);
    while (INNERMOST_PARENTHESES.matcher(outer).find()) {
      outer = INNERMOST_PARENTHESES.matcher(outer).replaceAll(" ");
    }
    return STARTS_A_JOB.matcher(outer).matches();
  }
}
