package io.fjm2.race.fjm2;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.Fjm2Url;
import io.fjm2.store.Store;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/** Fills a queue, closes the store, times its next start, and reads every message back. */
final class Recovery {
  private static final int BYTES = 200_000_000;
  private static final int BYTES_A_COMMIT = 1_000_000;
  private static final int RECEIVE_LIMIT_MS = 10_000;
  private static final String QUEUE = "race.backlog";

  private Recovery() {}

  @SuppressWarnings("try") // a store need only be open
  static double millis(String url, int size, Path folder) throws IOException {
    Fjm2Url durable = Store.durable(Fjm2Url.parse(url));
    Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(url + "&durable=true");
    try (Store store = Store.start(durable, folder)) {
      fill(factory, size);
    }
    long startNs = System.nanoTime();
    try (Store store = Store.start(durable, folder)) {
      double millis = (System.nanoTime() - startNs) / 1e6;
      check(factory, size);
      return millis;
    }
  }

  private static void fill(Fjm2ConnectionFactory factory, int size) {
    try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
      for (int i = 0; i < BYTES / size; i++) {
        context.createProducer().send(context.createQueue(QUEUE), body(i, size));
        if (i % Math.max(1, BYTES_A_COMMIT / size) == 0) {
          context.commit();
        }
      }
      context.commit();
    }
  }

  private static void check(Fjm2ConnectionFactory factory, int size) throws IOException {
    try (JMSContext context = factory.createContext(JMSContext.DUPS_OK_ACKNOWLEDGE)) {
      JMSConsumer consumer = context.createConsumer(context.createQueue(QUEUE));
      for (int i = 0; i < BYTES / size; i++) {
        if (!Arrays.equals(consumer.receiveBody(byte[].class, RECEIVE_LIMIT_MS), body(i, size))) {
          throw new IOException("message " + i + " is missing or damaged after the restart");
        }
      }
    }
  }

  private static byte[] body(int number, int size) {
    byte[] body = new byte[size];
    Arrays.fill(body, (byte) number);
    return ByteBuffer.wrap(body).putInt(number).array();
  }
}
