package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Bars in SVG, with a panel for each case and figure. Its colours suit a white page and a dark one.
 */
final class Chart {
  private record Panel(String title, Map<String, Summary> bars) {}

  private static final String INK = "#757d87";
  private static final int COLUMNS = 2;
  private static final int PANEL_WIDTH = 440;
  private static final int NAME_WIDTH = 140;
  private static final int BAR_WIDTH = 215;
  private static final int ROW = 20;

  private final List<Panel> panels = new ArrayList<>();
  private final StringBuilder shapes = new StringBuilder();

  private Chart(Standings standings, List<Figure> figures) {
    for (Case race : standings.cases()) {
      for (Figure figure : figures) {
        Map<String, Summary> bars = new LinkedHashMap<>();
        for (String contender : standings.contenders(race)) {
          standings.summary(race, contender, figure).ifPresent(bar -> bars.put(contender, bar));
        }
        if (!bars.isEmpty()) {
          panels.add(new Panel(standings.label(race) + ": " + figure.label, bars));
        }
      }
    }
  }

  static String svg(Standings standings, List<Figure> figures) {
    return new Chart(standings, figures).draw();
  }

  private String draw() {
    int top = 0;
    for (int first = 0; first < panels.size(); first += COLUMNS) {
      int rows = 0;
      for (int i = first; i < Math.min(first + COLUMNS, panels.size()); i++) {
        draw(panels.get(i), (i - first) * PANEL_WIDTH, top);
        rows = Math.max(rows, panels.get(i).bars().size());
      }
      top += (rows + 2) * ROW;
    }
    text(
        4,
        top + 8,
        "font-size='11'",
        "Bars are medians, and lines span the runs. Each panel has its own scale, from zero.");
    return String.format(
        Locale.ROOT,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' font-family='sans-serif' font-size='12' fill='%s'>%n%s</svg>%n",
        COLUMNS * PANEL_WIDTH,
        top + ROW,
        INK,
        shapes);
  }

  private void draw(Panel panel, int left, int top) {
    text(left + 4, top + 15, "font-weight='bold'", panel.title());
    double longest = panel.bars().values().stream().mapToDouble(Summary::max).max().orElseThrow();
    double scale = longest > 0 ? BAR_WIDTH / longest : 0;
    int zero = left + NAME_WIDTH;
    int y = top + ROW + ROW / 2 + 2;
    for (Map.Entry<String, Summary> entry : panel.bars().entrySet()) {
      Summary bar = entry.getValue();
      text(zero - 6, y + 4, "text-anchor='end'", Names.of(entry.getKey()));
      add(
          "<rect x='%d' y='%d' width='%.1f' height='14' fill='%s' fill-opacity='.7'/>",
          zero, y - 7, bar.median() * scale, colour(entry.getKey()));
      if (bar.min() < bar.max()) {
        add(
            "<path d='M%.1f %dv8m0-4H%.1fm0-4v8' fill='none' stroke='%s' stroke-width='1.5'/>",
            zero + bar.min() * scale, y - 4, zero + bar.max() * scale, INK);
      }
      text(zero + (int) (bar.max() * scale) + 6, y + 4, "", Report.format(bar.median()));
      y += ROW;
    }
  }

  private static String colour(String contender) {
    return switch (Kind.of(contender)) {
      case FJM2 -> contender.startsWith(Names.EPOLL) ? "#2f81f7" : "#2bb5a0";
      case PEER -> "#e8a33d";
      case BROKER -> "#c678dd";
      case LIMIT -> "#d0d7de";
    };
  }

  private void text(int x, int y, String attributes, String text) {
    add(
        "<text x='%d' y='%d' %s>%s</text>",
        x, y, attributes, text.replace("&", "&amp;").replace("<", "&lt;"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // that annotation is not on the class path
  private void add(String format, Object... values) {
    shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
