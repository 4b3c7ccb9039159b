package dev.baton.bench.duel;

import dev.baton.bench.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws the records that each operator's job wrote through one upgrade, as SVG. */
final class Chart {
  private static final List<String> COLOURS = List.of("#0969da", "#cf222e", "#1a7f37");
  private static final int LEFT = 64;
  private static final int TOP = 24;
  private static final int WIDTH = 620;
  private static final int HEIGHT = 220;
  private static final int SECONDS_BEFORE = 5;
  private static final int MOST_PER_SECOND = 100;

  private Chart() {}

  static String of(Map<String, Contender.Round> rounds) {
    long longest =
        rounds.values().stream()
            .mapToLong(round -> round.gap().length().toSeconds())
            .max()
            .orElseThrow();
    int after = (int) (longest / 5 + 2) * 5;
    int span = SECONDS_BEFORE + after;
    int most = (span * MOST_PER_SECOND / 1000 + 1) * 1000;
    StringBuilder svg =
        new StringBuilder(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 704 290\" font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"704\" height=\"290\" fill=\"white\"/>\n");
    for (int second = -SECONDS_BEFORE; second <= after; second += 5) {
      svg.append(
          text(
              LEFT + WIDTH * (second + SECONDS_BEFORE) / span,
              TOP + HEIGHT + 16,
              "middle",
              "#555",
              Integer.toString(second)));
    }
    for (int records = 0; records <= most; records += 1000) {
      int y = TOP + HEIGHT - HEIGHT * records / most;
      svg.append("<path d=\"M%d %dh%d\" stroke=\"#ddd\"/>\n".formatted(LEFT, y, WIDTH))
          .append(text(LEFT - 8, y + 4, "end", "#555", Integer.toString(records)));
    }
    svg.append(
            text(
                LEFT + WIDTH / 2,
                TOP + HEIGHT + 36,
                "middle",
                "#222",
                "seconds since the old job's last record"))
        .append(text(8, 14, "start", "#222", "records written"));
    int index = 0;
    for (Map.Entry<String, Contender.Round> entry : rounds.entrySet()) {
      String colour = COLOURS.get(index % COLOURS.size());
      Output.Gap gap = entry.getValue().gap();
      Instant origin = gap.from().minusSeconds(SECONDS_BEFORE);
      List<Instant> shown =
          entry.getValue().records().stream()
              .filter(time -> time.isAfter(origin) && time.isBefore(origin.plusSeconds(span)))
              .toList();
      StringBuilder points = new StringBuilder();
      for (int i = 0; i < shown.size(); i++) {
        Instant time = shown.get(i);
        if (i % 25 == 0 || time.equals(gap.from()) || time.equals(gap.to())) {
          points.append(
              String.format(
                  Locale.ROOT,
                  "%.1f,%.1f ",
                  LEFT + WIDTH * (Duration.between(origin, time).toMillis() / 1000.0) / span,
                  TOP + HEIGHT - (double) HEIGHT * i / most));
        }
      }
      svg.append(
              "<polyline fill=\"none\" stroke-width=\"2\" stroke=\"%s\" points=\"%s\"/>\n"
                  .formatted(colour, points.toString().strip()))
          .append(
              text(
                  LEFT + 12,
                  TOP + 18 * ++index,
                  "start",
                  colour,
                  entry.getKey() + ": " + Samples.seconds(gap.length()) + " s without output"));
    }
    return svg.append("</svg>\n").toString();
  }

  private static String text(int x, int y, String anchor, String colour, String text) {
    return "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n"
        .formatted(x, y, anchor, colour, text);
  }
}
