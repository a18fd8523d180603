package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Setting;
import java.util.List;
import java.util.Optional;

/**
 * A fit of the model of Menth et al. (2006): a message takes t_rcv + filters × t_fltr + copies ×
 * t_tx. The times span orders of magnitude, so it is the relative errors whose squares are least.
 *
 * @param worstError the largest error at any point, as a share of the time measured there
 */
record Menth(double receiveNs, double filterNs, double copyNs, double worstError) {
  record Point(int filters, int copies, double timeNs) {}

  private static final int TERMS = 3;
  private static final double SINGULAR = 1e-10;

  /** Returns nothing if the points cannot tell the three terms apart. */
  static Optional<Menth> fit(List<Point> points) {
    double[][] equations = normalEquations(points);
    double[] diagonal = {equations[0][0], equations[1][1], equations[2][2]};
    // Gauss-Jordan: normal equations are positive definite, and so need no pivoting.
    for (int pivot = 0; pivot < TERMS; pivot++) {
      if (equations[pivot][pivot] <= SINGULAR * diagonal[pivot]) {
        return Optional.empty();
      }
      for (int row = 0; row < TERMS; row++) {
        double factor = row == pivot ? 0 : equations[row][pivot] / equations[pivot][pivot];
        for (int column = 0; column <= TERMS; column++) {
          equations[row][column] -= factor * equations[pivot][column];
        }
      }
    }
    double receiveNs = equations[0][TERMS] / equations[0][0];
    double filterNs = equations[1][TERMS] / equations[1][1];
    double copyNs = equations[2][TERMS] / equations[2][2];
    double worstError =
        points.stream()
            .mapToDouble(
                at -> (receiveNs + at.filters() * filterNs + at.copies() * copyNs) / at.timeNs())
            .map(ratio -> Math.abs(ratio - 1))
            .max()
            .orElseThrow();
    return Optional.of(new Menth(receiveNs, filterNs, copyNs, worstError));
  }

  private static double[][] normalEquations(List<Point> points) {
    double[][] equations = new double[TERMS][TERMS + 1];
    for (Point point : points) {
      double[] terms = {1, point.filters(), point.copies(), point.timeNs()};
      for (int row = 0; row < TERMS; row++) {
        for (int column = 0; column <= TERMS; column++) {
          equations[row][column] += terms[row] * terms[column] / (point.timeNs() * point.timeNs());
        }
      }
    }
    return equations;
  }

  static String markdown(Standings standings) {
    StringBuilder rows = new StringBuilder();
    for (String contender : standings.contenders()) {
      List<Point> points =
          standings.cases().stream()
              .flatMap(race ->
                  standings
                      .summary(race, contender, Figure.RATE)
                      .filter(rate -> rate.median() > 0)
                      .map(rate -> point(race, rate))
                      .stream())
              .toList();
      fit(points).ifPresent(fit -> rows.append(fit.row(contender)));
    }
    return rows.isEmpty()
        ? ""
        : """

        Menth et al. (2006) model a message's time as t_rcv + filters × t_fltr + copies × t_tx, and found a t_fltr of 2,000 to
        15,000 ns. This is a least-squares fit of the relative errors. All hosts share the cores, so t_tx includes the
        subscriber's work. A term near or below zero is lost in the noise.

        | contender | t_rcv, ns | t_fltr, ns | t_tx, ns | worst error, % |
        |---|--:|--:|--:|--:|
        """
            + rows;
  }

  private static Point point(Case race, Summary rate) {
    int copies = race.number(Setting.SUBSCRIBERS);
    return new Point(copies * race.number(Setting.SELECTORS), copies, 1e9 / rate.median());
  }

  private String row(String contender) {
    return Report.line(
        List.of(
            Names.of(contender),
            Report.format(receiveNs),
            Report.format(filterNs),
            Report.format(copyNs),
            Report.format(100 * worstError)));
  }
}
