package io.fjm2.system.soak;

import java.util.Locale;
import java.util.SplittableRandom;

/** What every participant sends, and consumes of all participants. */
enum Flow {
  /** NON_PERSISTENT, to a topic. Now and then one is large. */
  FAST(60, 1),
  /** The same, to a topic whose consumers stall at times. */
  SLOW(10, 1),
  /** PERSISTENT, to a topic that also has a durable subscription for each host. */
  SURE(10, 1),
  /** In transactions, to a topic. */
  BATCH(3, 3),
  /** PERSISTENT, to a queue. */
  WORK(10, 1);

  final int perSecond;
  final int parts;

  Flow(int perSecond, int parts) {
    this.perSecond = perSecond;
    this.parts = parts;
  }

  String destination() {
    return "soak." + name().toLowerCase(Locale.ROOT);
  }

  byte[] body(String life, int number) {
    SplittableRandom random = new SplittableRandom((long) life.hashCode() << 32 | number);
    int most = this == SLOW ? 20_000 : this == FAST && number % 500 == 499 ? 300_000 : 2_000;
    byte[] body = new byte[random.nextInt(1, most)];
    random.nextBytes(body);
    return body;
  }
}
