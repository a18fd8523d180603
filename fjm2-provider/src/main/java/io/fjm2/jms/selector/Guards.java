package io.fjm2.jms.selector;

import io.fjm2.jms.selector.Comparison.Operator;
import io.fjm2.jms.selector.Expression.Literal;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Works out where to file a selector: paths of guards, such that a message that satisfies it passes
 * every guard of some path. Leaving a guard out is always safe, and an empty path passes anything.
 */
final class Guards {
  private static final List<List<Guard>> UNGUARDED = List.of(List.of());
  private static final int MAX_PATH_LENGTH = 6;

  /** AND multiplies its terms' paths. It stops at this many, or at what its longest term has. */
  private static final int MAX_PRODUCT = 64;

  /** One order for all selectors, so that they share the start of their paths. */
  private static final Comparator<Guard> ORDER =
      Comparator.comparing((Guard guard) -> guard instanceof Guard.Range)
          .thenComparing(Guard::name);

  private Guards() {}

  static Set<List<Guard>> pathsOf(Expression condition) {
    return new LinkedHashSet<>(paths(condition));
  }

  private static List<List<Guard>> paths(Expression condition) {
    if (condition instanceof Expression.Junction junction) {
      List<List<List<Guard>>> terms = junction.terms().stream().map(Guards::paths).toList();
      return junction.any() ? union(terms) : product(terms);
    }
    if (condition instanceof Expression.In in) {
      return in.choices().stream().map(choice -> List.of(equal(in.field(), choice))).toList();
    }
    if (condition instanceof Comparison comparison) {
      return paths(comparison);
    }
    if (condition instanceof Field flag) {
      return List.of(List.of(equal(flag, true)));
    }
    return condition.equals(new Literal(false)) ? List.of() : UNGUARDED;
  }

  private static List<List<Guard>> paths(Comparison comparison) {
    if (comparison.left() instanceof Field field && comparison.right() instanceof Literal literal) {
      return paths(field, comparison.operator(), literal.value(), false);
    }
    if (comparison.right() instanceof Field field && comparison.left() instanceof Literal literal) {
      return paths(field, comparison.operator(), literal.value(), true);
    }
    return UNGUARDED;
  }

  private static List<List<Guard>> paths(
      Field field, Operator operator, Object value, boolean swapped) {
    if (operator == Operator.UNEQUAL) {
      return UNGUARDED;
    }
    if (operator == Operator.EQUAL) {
      return List.of(List.of(equal(field, value)));
    }
    double bound = Guard.asDouble((Number) value);
    boolean upper = (operator == Operator.LESS || operator == Operator.AT_MOST) != swapped;
    return List.of(
        List.of(
            upper
                ? new Guard.Range(field.name(), Double.NEGATIVE_INFINITY, bound)
                : new Guard.Range(field.name(), bound, Double.POSITIVE_INFINITY)));
  }

  private static Guard equal(Field field, Object value) {
    return new Guard.Equal(field.name(), Guard.keyOf(value));
  }

  private static List<List<Guard>> union(List<List<List<Guard>>> terms) {
    List<List<Guard>> all = terms.stream().flatMap(List::stream).toList();
    return all.stream().anyMatch(List::isEmpty) ? UNGUARDED : all;
  }

  private static List<List<Guard>> product(List<List<List<Guard>>> terms) {
    List<List<Guard>> paths = UNGUARDED;
    // The longest lists come first: they tell selectors apart best.
    for (List<List<Guard>> term :
        terms.stream().sorted(Comparator.comparingInt(term -> -term.size())).toList()) {
      long size = (long) paths.size() * term.size();
      if (size <= Math.max(MAX_PRODUCT, Math.max(paths.size(), term.size()))) {
        paths =
            paths.stream().flatMap(path -> term.stream().map(more -> join(path, more))).toList();
      }
    }
    return paths;
  }

  private static List<Guard> join(List<Guard> path, List<Guard> more) {
    if (path.size() == MAX_PATH_LENGTH) {
      return path;
    }
    Map<Guard, Guard> joined = new TreeMap<>(ORDER);
    Stream.concat(path.stream(), more.stream())
        .forEach(guard -> joined.merge(guard, guard, Guards::both));
    return joined.values().stream().limit(MAX_PATH_LENGTH).toList();
  }

  /** Combines two guards of one kind on one field. */
  private static Guard both(Guard one, Guard other) {
    return one instanceof Guard.Range a && other instanceof Guard.Range b
        ? new Guard.Range(a.name(), Math.max(a.low(), b.low()), Math.min(a.high(), b.high()))
        : one;
  }
}
