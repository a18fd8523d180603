package io.fjm2.jms.selector;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Filter;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.Head;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorIndexTest {
  /** Literals at the edges where exact and approximate numbers part. */
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "1",
          "2",
          "3",
          "-1",
          "1.5",
          "-0.0",
          "2.0",
          "16777217",
          "16777216",
          "9007199254740993",
          "9007199254740992.0");

  private static final List<String> STRINGS = List.of("'x'", "'y'", "'z'", "'1'");
  private static final List<Object> VALUES =
      List.of(
          0,
          1,
          2L,
          (byte) 3,
          (short) -1,
          1.5f,
          1.5,
          -0.0,
          Double.NaN,
          Float.NEGATIVE_INFINITY,
          16_777_216f,
          16_777_217,
          (1L << 53) + 1,
          1L << 53,
          "x",
          "y",
          "z",
          "1",
          true,
          false);
  private static final List<String> OPERATORS = List.of("=", "=", "=", "<>", "<", "<=", ">", ">=");

  private Random random;
  private int fieldCount;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6, 10, 20, 40})
  void theIndexAgreesWithPlainEvaluationWhileSelectorsComeAndGo(int seed) throws Exception {
    random = new Random(seed);
    fieldCount = seed;
    Filter.Index<Selector> index = Selector.NOTHING.newIndex();
    List<Selector> installed = new ArrayList<>();
    int matches = 0;
    for (int step = 0; step < 3000; step++) {
      if (random.nextInt(600) >= installed.size()) {
        installed.add(Selector.parse(condition(3), null));
        index.add(installed.get(installed.size() - 1), installed.get(installed.size() - 1));
      } else {
        Selector removed = installed.remove(random.nextInt(installed.size()));
        index.remove(removed, removed);
      }
      Envelope message = message();
      List<String> found = new ArrayList<>();

      index.match(message, (target, unused) -> found.add(target.text));

      assertThat(found.stream().sorted().toList())
          .isEqualTo(
              installed.stream()
                  .filter(selector -> selector.accepts(message))
                  .map(selector -> selector.text)
                  .sorted()
                  .toList());
      matches += found.size();
    }
    assertThat(matches).isGreaterThan(10_000);
  }

  /** Counts the selectors that would be evaluated, which no clock can upset. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id = #",
        "# = id",
        "name = 'n#'",
        "name IN ('n#', 'm#')",
        "id = # OR name = 'm#' OR other = #",
        "id BETWEEN # AND #.5",
        "id > -# AND id <= 17 AND id >= #",
        "region = 'eu' AND id = #",
        "id = # AND region = 'eu'",
        "price > 0 AND region IN ('eu', 'us') AND name LIKE 'n%' AND id = #",
        "region = 'eu' AND price > 1# OR id = #",
        "JMSCorrelationID = 'n#'",
        "p# = 1"
      })
  void aMessageCostsWhatItsMatchesCost(String form) throws Exception {
    GuardTree<Integer> tree = new GuardTree<>();
    for (int i = 17; i < 5000; i++) {
      for (List<Guard> path : Guards.pathsOf(Parser.parse(form.replace("#", "" + i)))) {
        tree.add(path, i);
      }
    }
    Head head = new Head();
    head.correlationId = "n17";
    Map.of("id", 17, "name", "n17", "region", "eu", "price", 5, "p17", 1)
        .forEach(head.properties::put);
    Set<Integer> candidates = new HashSet<>();

    tree.search(new MessageFields(envelope(head)), candidates::add);

    assertThat(candidates).containsExactly(17);
  }

  private String condition(int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 13)) {
      case 0 -> field() + " " + pick(OPERATORS) + " " + pick(NUMBERS);
      case 1 -> pick(NUMBERS) + " " + pick(OPERATORS) + " " + field();
      case 2 -> field() + " = " + pick(STRINGS);
      case 3 ->
          field()
              + pick(List.of("", "", " NOT"))
              + " IN ("
              + pick(STRINGS)
              + ", "
              + pick(STRINGS)
              + ")";
      case 4 ->
          field()
              + pick(List.of("", " NOT"))
              + " BETWEEN "
              + pick(NUMBERS)
              + " AND "
              + pick(NUMBERS);
      case 5 -> field() + pick(List.of("", " = FALSE", " IS NULL", " LIKE 'x%'", " + 1 = 2"));
      case 6 ->
          pick(
              List.of(
                  "TRUE",
                  "FALSE",
                  "JMSPriority > 3",
                  "JMSCorrelationID = 'x'",
                  field() + " = " + field()));
      case 7 -> "NOT (" + condition(depth - 1) + ")";
      default ->
          Stream.generate(() -> condition(depth - 1))
              .limit(2 + random.nextInt(2))
              .collect(Collectors.joining(pick(List.of(" AND ", " OR ")), "(", ")"));
    };
  }

  private String field() {
    return "f" + random.nextInt(fieldCount);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Envelope message() {
    Head head = new Head();
    head.correlationId = random.nextBoolean() ? "x" : null;
    for (int i = 0; i < 2 * fieldCount; i++) {
      head.properties.put(field(), pick(VALUES));
    }
    return envelope(head);
  }

  private static Envelope envelope(Head head) {
    ByteWriter bytes = new ByteWriter();
    head.writeTo(bytes);
    return new Envelope(
        new Origin(1, "origin"), "t", Style.PLAIN, 1, 1, bytes.array(), bytes.length(), null, 0);
  }
}
