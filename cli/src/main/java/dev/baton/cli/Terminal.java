package dev.baton.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Where a command's results and remarks go. */
public record Terminal(PrintWriter out, PrintWriter err, boolean colour) {
  /** What a word means for the reader. */
  public enum Tone {
    GOOD(32),
    BUSY(33),
    BAD(31);

    private final int code;

    Tone(int code) {
      this.code = code;
    }
  }

  public String paint(Tone tone, String text) {
    return colour ? "\033[" + tone.code + "m" + text + "\033[0m" : text;
  }

  /** Status quotes users' programs, which must not be able to steer a terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
  }

  /** Columns as kubectl aligns them. */
  public void table(List<List<String>> rows) {
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        int column = i;
        int width = rows.stream().mapToInt(each -> each.get(column).length()).max().orElseThrow();
        line.append(row.get(i))
            .append(" ".repeat(i + 1 < row.size() ? width - row.get(i).length() + 3 : 0));
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** As kubectl's AGE: the two largest units. */
  public static String age(Duration age) {
    long seconds = Math.max(0, age.toSeconds());
    if (seconds < 120) {
      return seconds + "s";
    }
    if (seconds < 3600) {
      return seconds / 60 + "m" + seconds % 60 + "s";
    }
    return seconds < 48 * 3600
        ? seconds / 3600 + "h" + seconds / 60 % 60 + "m"
        : seconds / 86_400 + "d" + seconds / 3600 % 24 + "h";
  }

  public static String seconds(Duration duration) {
    return String.format(Locale.ROOT, "%.2f s", duration.toMillis() / 1000.0);
  }
}
