package io.fjm2.race.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckerTest {
  private static final int SIZE = 100;

  private final Payload payload = new Payload(SIZE, false);
  private final List<String> faults = new ArrayList<>();
  private final Checker checker = new Checker(payload, 2, 1, faults::add);

  private byte[] body(int publisher, long sequence) {
    byte[] body = new byte[SIZE];
    payload.write(body, publisher, sequence);
    return body;
  }

  private void deliver(int publisher, long... sequences) {
    for (long sequence : sequences) {
      checker.receive(body(publisher, sequence), 0, SIZE);
    }
  }

  @Test
  void countsInterleavedPublishersApart() {
    deliver(0, 0, 1);
    deliver(1, 0);
    deliver(0, 2);
    assertThat(faults).isEmpty();
    assertThat(List.of(checker.count(0), checker.count(1))).containsExactly(3L, 1L);
  }

  @Test
  void findsAGapAndARepeat() {
    deliver(0, 0, 2);
    deliver(1, 0, 0);
    assertThat(faults)
        .containsExactly("message 2 came when 1 was due", "message 0 came when 1 was due");
  }

  @Test
  void letsTopicsOvertakeEachOtherButKeepsOrderWithinEach() {
    Checker threeTopics = new Checker(payload, 1, 3, faults::add);
    for (long sequence : new long[] {2, 0, 3, 1, 5, 7}) {
      threeTopics.receive(body(0, sequence), 0, SIZE);
    }
    assertThat(faults).containsExactly("message 7 came when 4 was due");
  }

  @Test
  void findsAChangeInAnyByte() {
    for (int i = 0; i < SIZE; i++) {
      byte[] body = body(0, 0);
      body[i] ^= 0x10;
      new Checker(payload, 1, 1, faults::add).receive(body, 0, SIZE);
    }
    assertThat(faults).hasSize(SIZE).endsWith("message 0 was damaged");
  }

  @Test
  void findsAWrongLength() {
    checker.receive(body(0, 0), 0, SIZE - 1);
    assertThat(faults).containsExactly("a body of 99 bytes, not 100");
  }

  @Test
  void bodiesAreAsciiAndKeepEveryBitOfTheirNumbers() {
    for (int bit = 0; bit < 42; bit++) {
      byte[] body = body(59, 1L << bit);
      assertThat(Payload.sequence(body, 0)).isEqualTo(1L << bit);
      assertThat(Payload.publisher(body, 0)).isEqualTo(59);
      assertThat(new String(body, StandardCharsets.ISO_8859_1)).isASCII();
    }
  }
}
