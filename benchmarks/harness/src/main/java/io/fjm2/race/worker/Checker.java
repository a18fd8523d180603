package io.fjm2.race.worker;

import io.fjm2.race.Client;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;

/** Counts each publisher's messages, and checks that each is whole and the next in line. */
final class Checker implements Client.Receiver {
  private final Payload payload;
  private final Consumer<String> faults;
  // Each element has one writer at a time, and so needs no atomic increment.
  private final AtomicLongArray counts;

  Checker(Payload payload, int publishers, Consumer<String> faults) {
    this.payload = payload;
    this.faults = faults;
    counts = new AtomicLongArray(publishers);
  }

  @Override
  public void receive(byte[] body, int offset, int length) {
    if (length != payload.size()) {
      faults.accept("a body of " + length + " bytes, not " + payload.size());
      return;
    }
    int publisher = Payload.publisher(body, offset);
    if (publisher >= counts.length()) {
      faults.accept("a message from unknown publisher " + publisher);
      return;
    }
    long due = counts.getPlain(publisher);
    if (!payload.matches(body, offset, publisher, due)) {
      long sequence = Payload.sequence(body, offset);
      faults.accept(
          sequence == due
              ? "message " + due + " was damaged"
              : "message " + sequence + " came when " + due + " was due");
    }
    counts.setRelease(publisher, due + 1);
  }

  int publishers() {
    return counts.length();
  }

  long count(int publisher) {
    return counts.get(publisher);
  }
}
