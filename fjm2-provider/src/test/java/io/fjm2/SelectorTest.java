package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.InvalidSelectorException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest extends JmsFixture {
  /** Unknown shows as a selector and its negation both failing to match. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          unknown | p = 1
          true    | p IS NULL
          false   | p is not null
          true    | p = 1 OR i = 5
          unknown | p = 1 OR i = 6
          false   | p = 1 AND i = 6
          unknown | p = 1 AND i = 5
          unknown | p + 1 > 0
          unknown | p IN ('a')
          unknown | p NOT LIKE 'a'
          unknown | p BETWEEN 1 AND 2
          unknown | I = 5
          unknown | i NOT IN ('a')
          unknown | i NOT LIKE 'a'
          true    | i = 5.0 AND i = 0x5 AND i = 05 AND i = 5L AND i = .5e1 AND i = 0b101 AND i < 1_000
          true    | i > -9223372036854775808 AND 010 = 8 AND 7. = 7 AND -57.9E+2 = -5790
          true    | 1 + 2 * 3 - -i = 12 AND (1 + 2) * 3 = 9 AND i / 2 = 2 AND i / 2.0 = 2.5 AND 8 - 2 - 1 = 5
          unknown | i / 0 = 1
          true    | f = 0.1f AND f <> 0.1
          true    | big = 9007199254740993 AND big <> 9007199254740992
          true    | i BETWEEN 5 AND 5 AND i NOT BETWEEN 6 AND 7
          true    | flag AND flag = TRUE AND NOT flag <> true
          true    | i = 6 AND i = 7 OR i = 5
          false   | digits = 2
          false   | digits <> 2
          false   | digits > 1
          false   | s > digits
          true    | s = 'it''s 100%' AND s IN ('x', 'it''s 100%') AND s NOT IN ('IT''S 100%')
          true    | s LIKE 'i_''%0!%' ESCAPE '!' AND s LIKE '%' AND s NOT LIKE 'it' AND s NOT LIKE '.*'
          true    | face LIKE '_' AND face NOT LIKE '__'
          true    | JMSPriority = 4 AND JMSCorrelationID = 'c' AND JMSDeliveryMode = 'PERSISTENT'
          true    | JMSType IS NULL AND JMSMessageID LIKE 'ID:%' AND JMSTimestamp > 0
          """)
  void evaluatesWithThreeValues(String expected, String selector) throws Exception {
    MessageConsumer plain = session.createConsumer(topic, selector);
    MessageConsumer negated = session.createConsumer(topic, "NOT (" + selector + ")");
    Message message = session.createMessage();
    message.setJMSCorrelationID("c");
    Map<String, Object> properties =
        Map.of(
            "i",
            5,
            "f",
            0.1f,
            "big",
            (1L << 53) + 1,
            "flag",
            true,
            "digits",
            "2",
            "s",
            "it's 100%",
            "face",
            "😀");
    for (String name : properties.keySet()) {
      message.setObjectProperty(name, properties.get(name));
    }

    producer.send(message);

    assertThat(drain(plain)).hasSize(expected.equals("true") ? 1 : 0);
    assertThat(drain(negated)).hasSize(expected.equals("false") ? 1 : 0);
  }

  @Test
  void nullEmptyAndBlankMeanNoSelector() throws Exception {
    for (String selector : new String[] {null, "", " \t\r\n"}) {
      MessageConsumer consumer = session.createConsumer(topic, selector);
      send("x");

      assertThat(drain(consumer)).containsExactly("x");
      assertThat(consumer.getMessageSelector()).isNull();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a =                      | 4  | expected a value
          a != 1                   | 3  | write <>
          a = "x"                  | 5  | single quotes
          a = 'x                   | 5  | closing quote
          a = NULL                 | 5  | IS NULL
          (a = 1                   | 7  | expected )
          a = 1 b = 2              | 7  | an operator or the end
          a > 'x'                  | 5  | a number
          1 + 2                    | 1  | a condition
          TRUE = 2                 | 8  | a condition
          a IN (1)                 | 7  | a string
          a NOT 1                  | 7  | BETWEEN, IN or LIKE
          'x' LIKE 'y'             | 1  | name of a property
          a LIKE 'x' ESCAPE 'ab'   | 19 | one character
          a LIKE 'x!' ESCAPE '!'   | 8  | ends with its escape
          a = 9223372036854775808  | 5  | range
          a = 1x                   | 5  | not a number
          between = 1              | 1  | expected a value
          """)
  void badSyntaxFailsAtCreationWithItsPosition(String selector, int position, String problem) {
    assertThatThrownBy(() -> session.createConsumer(topic, selector))
        .isInstanceOf(InvalidSelectorException.class)
        .hasMessageContainingAll("position " + position + ":", problem);
  }

  @Test
  void lengthAndNestingAreLimitedButLongFlatListsWork() throws Exception {
    for (String deep :
        List.of(
            "(".repeat(30_000),
            "NOT ".repeat(10_000) + "a",
            "-".repeat(30_000) + "a = 1",
            "a+".repeat(20_000) + "a = 1")) {
      assertThatThrownBy(() -> session.createConsumer(topic, deep))
          .hasMessageContaining("nests over 100");
    }
    assertThatThrownBy(() -> session.createConsumer(topic, "a".repeat(65_537)))
        .hasMessageContaining("65536 characters");

    MessageConsumer consumer =
        session.createConsumer(
            topic,
            IntStream.range(0, 3000)
                .mapToObj(i -> "JMSPriority = " + i)
                .collect(Collectors.joining(" OR ")));
    send("x");
    assertThat(drain(consumer)).containsExactly("x");
  }

  @Test
  void anyTextIsEitherCompiledOrRefusedAsInvalid() throws Exception {
    String[] pieces =
        "a|b|1|2.5|0x|1e|'x'|'|(|)|,|=|<|<>|+|-|/|.|NOT|AND|OR|IN|IS|NULL|LIKE|ESCAPE|BETWEEN|TRUE|😀|\0"
            .split("\\|");
    Random random = new Random(1);
    int compiled = 0;
    for (int i = 0; i < 50_000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(6), 0, pieces.length)
              .mapToObj(n -> pieces[n])
              .collect(Collectors.joining(i % 2 == 0 ? " " : ""));
      try (MessageConsumer consumer = session.createConsumer(topic, text)) {
        send("x");
        assertThat(drain(consumer).size()).isLessThan(2);
        compiled++;
      } catch (InvalidSelectorException e) {
        assertThat(e).hasMessageContaining("position");
      }
    }
    assertThat(compiled).isGreaterThan(500);
  }
}
