package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.store.journal.Disk;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreFilesTest extends StoreFixture {
  private static final String MEBIBYTE = "x".repeat(1 << 20);

  private Map<Path, Integer> fingerprint() throws IOException {
    Map<Path, Integer> sums = new HashMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        sums.put(file, Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return sums;
  }

  private void assertRefusedUnchanged(String... explanation) throws IOException {
    Map<Path, Integer> before = fingerprint();
    assertThatThrownBy(this::restart)
        .hasMessageContainingAll(explanation)
        .hasMessageContaining("Nothing was changed");
    assertThat(fingerprint()).isEqualTo(before);
  }

  /** Stops the store, and returns its one segment without the record that marks a clean stop. */
  private byte[] asIfKilled() throws IOException {
    store.close();
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(segments().get(0)));
    int last = 36;
    for (int at = last; at < bytes.limit(); at += 12 + bytes.getInt(at)) {
      last = at;
    }
    return Arrays.copyOf(bytes.array(), last);
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "30, 0", "30, 5000", "200, 200"})
  void aTornTailIsCutBackToTheLastWholeRecord(int missing, int zeros) throws Exception {
    send("whole", "torn".repeat(100));
    connection.close();
    byte[] journal = asIfKilled();
    int end = new String(journal, ISO_8859_1).lastIndexOf("torn") + 4;
    Files.write(
        segments().get(0),
        Arrays.copyOf(Arrays.copyOf(journal, end - missing), end - missing + zeros));

    restart();
    session = connect("").createSession();
    session.createProducer(queue).send(session.createTextMessage("new"));
    restart();

    assertThat(drain(queue)).containsExactly("whole", "new");
  }

  @Test
  void damageToAnyByteStopsTheStartAndChangesNothing() throws Exception {
    send("a", "b");
    int worthKeeping = asIfKilled().length;
    Path segment = segments().get(0);
    byte[] sound = Files.readAllBytes(segment);
    Files.delete(folder.resolve("reserve"));

    for (int at = 0; at < worthKeeping; at++) {
      byte[] damaged = sound.clone();
      damaged[at] ^= (byte) (1 << at % 8);
      Files.write(segment, damaged);
      assertRefusedUnchanged(
          segment.toString(), "at offset ", at / 4 == 2 ? "format version" : "damaged");
    }
  }

  @Test
  void aSegmentThatIsMissingOrShortStopsTheStart() throws Exception {
    send(Collections.nCopies(34, MEBIBYTE).toArray(String[]::new));
    store.close();
    List<Path> all = segments();
    assertThat(all).hasSize(3);

    for (Path segment : all) {
      Path aside = Files.move(segment, folder.resolve("aside"));
      assertRefusedUnchanged(segment.toString(), "missing");
      Files.move(aside, segment);
    }
    try (FileChannel file = FileChannel.open(all.get(1), StandardOpenOption.WRITE)) {
      file.truncate(file.size() - 1);
    }
    assertRefusedUnchanged(all.get(1).toString(), "at offset");
  }

  @Test
  void spaceIsReclaimedAroundMessagesThatStay() throws Exception {
    Queue busy = session.createQueue("busy");
    MessageProducer flood = session.createProducer(busy);
    MessageConsumer sink = session.createConsumer(busy);
    session.createSharedDurableConsumer(topic, "s").close();
    publish("published");
    send("held");
    next(
        connection
            .createSession(CLIENT_ACKNOWLEDGE)
            .createConsumer(queue, "JMSDeliveryMode = 'PERSISTENT'"));

    for (String text : numbers(100)) {
      producer.send(session.createTextMessage(text), NON_PERSISTENT, 4, 0);
      flood.send(session.createTextMessage(MEBIBYTE));
      next(sink);
    }

    assertThat(segments()).hasSizeLessThanOrEqualTo(3);
    connection.close();
    restart();
    session = connect("").createSession();
    MessageConsumer consumer = session.createConsumer(queue);
    assertThat(counted(next(consumer))).isEqualTo("held#2");
    assertThat(drain(consumer)).isEqualTo(numbers(100));
    assertThat(drain(busy)).isEmpty();
    assertThat(drain(session.createSharedDurableConsumer(topic, "s"))).containsExactly("published");
  }

  @Test
  void aFullDiskIsCompactedBeforeHalfOfItIsWaste() throws Exception {
    send(Collections.nCopies(40, MEBIBYTE).toArray(String[]::new));
    Queue busy = session.createQueue("busy");
    for (int i = 0; i < 50; i++) {
      session.createProducer(busy).send(session.createTextMessage(MEBIBYTE));
    }
    assertThat(drain(busy)).hasSize(50);
    assertThat(segments()).hasSize(6);

    restart(
        "",
        new Disk() {
          @Override
          public long usableBytes(FileStore volume) {
            return 30 << 20;
          }
        });

    await().until(() -> segments().size() <= 4);
    assertThat(drain(queue)).hasSize(40);
  }

  @Test
  void anEmbeddedStoreLivesAsLongAsItsFactories() throws Exception {
    store.close();
    Fjm2ConnectionFactory first = factory("storeDir=" + folder);
    Fjm2ConnectionFactory second = factory("storeDir=" + folder.resolve("."));
    first.createConnection().close();
    second.createConnection().close();
    first.close();
    send("kept");

    second.close();
    restart();

    assertThat(drain(queue)).containsExactly("kept");
  }

  /** The file was written by version 0.1.0, and must never be written again. */
  @Test
  void aJournalOfFormatVersion1IsRead() throws Exception {
    store.close();
    try (InputStream fixture = getClass().getResourceAsStream("/journal-v1/000000001.journal")) {
      Files.copy(fixture, segments().get(0), StandardCopyOption.REPLACE_EXISTING);
    }

    restart();

    MessageConsumer orders = session.createConsumer(queue);
    Message urgent = next(orders);
    assertThat(counted(urgent)).isEqualTo("urgent#3");
    assertThat(urgent.getJMSPriority()).isEqualTo(9);
    assertThat(urgent.getStringProperty("region")).isEqualTo("eu");
    assertThat(drain(orders)).containsExactly("grüße");
    assertThat(drain(session.createQueue("purged"))).containsExactly("after");
    Session client = connect("clientId=billing").createSession();
    assertThat(
            drain(
                client.createDurableSubscriber(
                    client.createTopic("prices.>"), "eu", "region = 'eu'", true)))
        .containsExactly("eu price");
    assertThat(drain(session.createSharedDurableConsumer(topic, "all")))
        .containsExactly("eu price", "us price");
    assertThatThrownBy(() -> session.unsubscribe("deleted"))
        .isInstanceOf(InvalidDestinationException.class);
  }
}
