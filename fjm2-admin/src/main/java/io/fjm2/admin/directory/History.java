package io.fjm2.admin.directory;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The latest samples of a few figures, for the charts. */
final class History {
  /** Five minutes of renewals. */
  static final int SAMPLES = 300;

  private final List<String> names;
  private final long[] timesMs = new long[SAMPLES];
  private final float[][] columns;
  private long added;

  History(String... names) {
    this.names = List.of(names);
    columns = new float[names.length][SAMPLES];
  }

  void add(long nowMs, double... values) {
    int slot = (int) (added++ % SAMPLES);
    timesMs[slot] = nowMs;
    for (int i = 0; i < columns.length; i++) {
      columns[i][slot] = (float) values[i];
    }
  }

  /** Returns each figure's samples, the oldest first, and their ages under "ageSeconds". */
  Map<String, float[]> view(long nowMs) {
    int size = (int) Math.min(added, SAMPLES);
    float[] ages = new float[size];
    float[][] copies = new float[columns.length][size];
    for (int i = 0; i < size; i++) {
      int slot = (int) ((added - size + i) % SAMPLES);
      ages[i] = (nowMs - timesMs[slot]) / 1000f;
      for (int column = 0; column < columns.length; column++) {
        copies[column][i] = columns[column][slot];
      }
    }
    Map<String, float[]> view = new LinkedHashMap<>();
    view.put("ageSeconds", ages);
    for (int column = 0; column < columns.length; column++) {
      view.put(names.get(column), copies[column]);
    }
    return view;
  }

  /** Returns how fast a running total has grown. One that has fallen began again, and gives 0. */
  static double rate(long before, long after, double seconds) {
    return Math.max(0, (double) after - (double) before) / seconds;
  }
}
