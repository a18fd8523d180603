package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.store.journal.Journal;
import io.fjm2.testing.Child;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes a backlog larger than the heap, and drains it in a new JVM. The properties {@code
 * backlog.megabytes}, {@code backlog.messageBytes} and {@code backlog.heap} set its size.
 */
class BacklogTest {
  private static final long BYTES = Long.getLong("backlog.megabytes", 140) * 1_000_000;
  private static final int MESSAGE_BYTES = Integer.getInteger("backlog.messageBytes", 200);
  private static final String HEAP = System.getProperty("backlog.heap", "96m");

  @Test
  @Timeout(3600)
  void aBacklogLivesOnDisk(@TempDir Path folder) throws Exception {
    run("write", folder);
    assertThat(size(folder)).isGreaterThan(BYTES);

    run("drain", folder);
    assertThat(size(folder)).isLessThan(2L * Journal.SEGMENT_BYTES);
  }

  private static void run(String phase, Path folder) throws Exception {
    List<String> command =
        new ArrayList<>(
            Child.java(
                BacklogTest.class,
                phase,
                folder.toString(),
                Long.toString(BYTES / MESSAGE_BYTES),
                Integer.toString(MESSAGE_BYTES)));
    command.addAll(1, List.of("-Xmx" + HEAP, "-XX:+ExitOnOutOfMemoryError"));
    try (Child child = new Child(command)) {
      await().forever().until(() -> !child.isAlive());
      System.out.print(child.awaitSuccess().out());
    }
  }

  private static long size(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }

  /** The store and its client share the one heap. */
  public static void main(String[] args) throws Exception {
    long count = Long.parseLong(args[2]);
    ByteBuffer body = ByteBuffer.allocate(Integer.parseInt(args[3]));
    long startNs = System.nanoTime();
    try (Fjm2ConnectionFactory factory =
            new Fjm2ConnectionFactory("fjm2://vm?asyncSend=true&storeDir=" + args[1]);
        JMSContext context = factory.createContext()) {
      System.out.printf("open: %.1f s%n", (System.nanoTime() - startNs) / 1e9);
      Queue queue = context.createQueue("backlog");
      JMSProducer producer = context.createProducer();
      JMSConsumer consumer = context.createConsumer(queue);
      for (long number = 0; number < count; number++) {
        body.putLong(0, number).putLong(body.capacity() - Long.BYTES, ~number);
        if (args[0].equals("write")) {
          producer.send(queue, body.array());
        } else if (!Arrays.equals(consumer.receiveBody(byte[].class, 30_000), body.array())) {
          throw new AssertionError("message " + number + " is wrong or missing");
        }
      }
    }
    System.out.printf(
        "open and %s %d messages: %.1f s%n", args[0], count, (System.nanoTime() - startNs) / 1e9);
  }
}
