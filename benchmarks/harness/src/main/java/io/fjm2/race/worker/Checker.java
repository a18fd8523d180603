package io.fjm2.race.worker;

import io.fjm2.race.Client;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;

/** Counts each publisher's messages, and checks that each is whole and the next in line. */
final class Checker implements Client.Receiver {
  /** Keeps the counts of different threads off each other's cache lines. */
  private static final int SPACING = 16;

  private final Payload payload;
  private final int publishers;
  private final int topics;
  private final Consumer<String> faults;
  // Each element has one writer at a time, and so needs no atomic increment.
  private final AtomicLongArray counts;
  private final long[][] countsByTopic;

  /** A publisher sends to its topics in turn, and JMS promises order only within each. */
  Checker(Payload payload, int publishers, int topics, Consumer<String> faults) {
    this.payload = payload;
    this.publishers = publishers;
    this.topics = topics;
    this.faults = faults;
    counts = new AtomicLongArray(publishers * SPACING);
    countsByTopic = new long[publishers][topics];
  }

  @Override
  public void receive(byte[] body, int offset, int length) {
    if (length != payload.size()) {
      faults.accept("a body of " + length + " bytes, not " + payload.size());
      return;
    }
    int publisher = Payload.publisher(body, offset);
    if (publisher >= publishers) {
      faults.accept("a message from unknown publisher " + publisher);
      return;
    }
    long count = counts.getPlain(publisher * SPACING);
    long due = topics == 1 ? count : nextOnTopic(publisher, Payload.sequence(body, offset));
    if (!payload.matches(body, offset, publisher, due)) {
      long sequence = Payload.sequence(body, offset);
      faults.accept(
          sequence == due
              ? "message " + due + " was damaged"
              : "message " + sequence + " came when " + due + " was due");
    }
    counts.setRelease(publisher * SPACING, count + 1);
  }

  private long nextOnTopic(int publisher, long sequence) {
    int topic = (int) (sequence % topics);
    return countsByTopic[publisher][topic]++ * topics + topic;
  }

  int publishers() {
    return publishers;
  }

  long count(int publisher) {
    return counts.get(publisher * SPACING);
  }
}
