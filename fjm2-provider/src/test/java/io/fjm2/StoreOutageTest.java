package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.Fjm2Url;
import io.fjm2.store.Store;
import io.fjm2.store.journal.Disk;
import io.fjm2.store.wire.Protocol;
import io.fjm2.testing.Child;
import io.fjm2.testing.Peer;
import io.fjm2.testing.Urls;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients of a store on another node, which stops, loses power or runs out of room. */
class StoreOutageTest extends StoreFixture {
  @Override
  String newUrl() {
    return Urls.localhost() + "?durable=true";
  }

  private Future<Boolean> sendAside(String text) {
    return blockedIn(() -> {
      send(text);
      return true;
    });
  }

  @Test
  void aSendWaitsForTheStoreAndFailsCleanlyWithoutOne() throws Exception {
    store.close();
    Session hasty = connect("sendTimeout=500ms").createSession();
    for (Destination destination : List.of(queue, topic)) {
      assertThatThrownBy(
              () -> hasty.createProducer(destination).send(hasty.createTextMessage("lost")))
          .hasMessageContaining("No store has answered");
    }
    Future<Boolean> patient = sendAside("kept");

    restart();

    assertThat(patient.get()).isTrue();
    assertThat(drain(queue)).containsExactly("kept");
  }

  @Test
  void receiveNoWaitFindsAMessageInTheTurnOfAHeartbeat() throws Exception {
    VolatileDisk disk = new VolatileDisk();
    restart("", disk);
    send("waiting");
    MessageConsumer consumer = connect("").createSession().createConsumer(queue);
    disk.gate.acquire();
    Future<Boolean> unsynced = sendAside("unsynced");
    await().until(disk.gate::hasQueuedThreads);
    long beatDueNs = System.nanoTime() + Protocol.BEAT_NS;
    await().until(() -> System.nanoTime() - beatDueNs > 0);

    Future<Message> received = blockedIn(consumer::receiveNoWait);
    disk.gate.release();

    assertThat(received.get()).isNotNull();
    assertThat(counted(received.get())).isEqualTo("waiting#1");
    assertThat(unsynced.get()).isTrue();
  }

  @Test
  void nothingIsConfirmedOrDeliveredBeforeItIsSynced() throws Exception {
    VolatileDisk disk = new VolatileDisk();
    restart("", disk);
    send(numbers(100).toArray(String[]::new));
    Queue other = session.createQueue("other");
    MessageConsumer consumer = connect("").createSession().createConsumer(other);
    assertThat(consumer.receiveNoWait()).isNull();
    producer = session.createProducer(other);
    disk.gate.acquire();
    Future<Boolean> unsynced = sendAside("unsynced");
    await().until(disk.gate::hasQueuedThreads);

    assertThat(consumer.receive(100)).isNull();
    assertThat(unsynced).isNotDone();

    disk.cutPower();
    disk.gate.release();
    assertThatThrownBy(store::awaitEnd).hasMessageContaining("the power is off");
    disk.discardUnsynced(segments());
    restart();
    assertThat(unsynced.get()).isTrue();
    assertThat(drain(queue)).isEqualTo(numbers(100));
    assertThat(nextText(consumer)).isEqualTo("unsynced");
    assertThat(drain(consumer)).isEmpty();
  }

  /** The store dies between its sync and its answer, so the client sends the request again. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResendHasTheSameOutcomeAndNoSecondEffect(boolean refused) throws Exception {
    AtomicBoolean armed = new AtomicBoolean();
    restart(
        refused ? "storeQuota=1" : "",
        new Disk() {
          @Override
          public void sync(Path path, FileChannel file) throws IOException {
            super.sync(path, file);
            if (armed.get()) {
              throw new IOException("died");
            }
          }
        });
    assertThat(browse("")).isEmpty();
    armed.set(true);
    Future<Boolean> sending = sendAside("once");
    assertThatThrownBy(store::awaitEnd).hasMessageContaining("died");

    restart();

    if (refused) {
      assertThatThrownBy(sending::get).hasMessageContaining("storeQuota");
      assertThat(drain(queue)).isEmpty();
    } else {
      assertThat(sending.get()).isTrue();
      assertThat(drain(queue)).containsExactly("once");
    }
  }

  @Test
  void anOpenTransactionOrAcknowledgementSurvivesARestart() throws Exception {
    send("a", "b", "c");
    Session work = connection.createSession(SESSION_TRANSACTED);
    Session client = connection.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer first = work.createConsumer(queue);
    next(first);
    first.close();
    MessageConsumer second = client.createConsumer(queue);
    Message b = next(second);
    work.createProducer(queue).send(work.createTextMessage("d"));

    restart();
    work.commit();
    b.acknowledge();

    assertThat(List.of(nextText(second), nextText(second))).containsExactly("c", "d");
  }

  @Test
  void aCommitIsRolledBackIfItsMessageWentToAnotherConsumer() throws Exception {
    send("a");
    Session work = connection.createSession(SESSION_TRANSACTED);
    try (MessageConsumer consumer = work.createConsumer(queue)) {
      next(consumer);
    }
    work.createProducer(queue).send(work.createTextMessage("result"));
    restart();
    assertThat(counted(next(session.createConsumer(queue)))).isEqualTo("a#2");

    assertThatThrownBy(work::commit).isInstanceOf(TransactionRolledBackException.class);

    assertThat(browse("")).isEmpty();
  }

  @Test
  void aConsumerThatWakesFromALongPauseDropsWhatAnotherHasHad() throws Exception {
    try (Child paused = new Child(Peer.command(url))) {
      Peer.order(paused, "start");
      Peer.order(paused, "ask orders");
      paused.setPaused(true);
      send("prefetched");
      try (MessageConsumer other = session.createConsumer(queue)) {
        assertThat(other.receive(3 * PATIENCE_MS).getBody(String.class)).isEqualTo("prefetched");
      }
      send("later");

      paused.tell("take");
      paused.setPaused(false);

      assertThat(paused.awaitText("done take").out()).contains("heard later");
    }
  }

  @Test
  void aStoreWithAnotherFolderIsAFatalFault(@TempDir Path other) throws Exception {
    send("a");
    BlockingQueue<JMSException> faults = new LinkedBlockingQueue<>();
    connection.setExceptionListener(faults::add);

    folder = other;
    restart();

    assertThat(take(faults)).hasMessageContaining("another folder");
  }

  @Test
  void aSecondStoreInTheDomainOrOnTheFolderIsRefusedAndNamesTheFirst(@TempDir Path other)
      throws Exception {
    String first = Files.readString(folder.resolve("owner")).strip();

    assertThatThrownBy(() -> factory("storeDir=" + other).createConnection())
        .hasMessageContaining("one store")
        .hasMessageContaining(first.substring(first.indexOf('#')));
    assertThatThrownBy(() -> Store.start(Fjm2Url.parse(Urls.vm()), folder))
        .hasMessageContaining("in use by the store " + first);
    send("still served");
  }

  @Test
  void aReachedQuotaRefusesSendsAndKeepsDelivering() throws Exception {
    restart("storeQuota=10KiB", new Disk());
    String large = "x".repeat(4000);
    send(large, large);

    assertThatThrownBy(() -> send(large))
        .isInstanceOf(ResourceAllocationException.class)
        .hasMessageContaining("storeQuota");
    Connection hasty = connect("");
    Session unwaiting = hasty.createSession();
    unwaiting.createProducer(queue).send(unwaiting.createTextMessage(large), NON_PERSISTENT, 4, 0);
    assertThatThrownBy(hasty::close).hasMessageContaining("An earlier send is lost");

    try (Session work = connection.createSession(SESSION_TRANSACTED)) {
      work.createProducer(queue).send(next(work.createConsumer(queue)));
      work.commit();
    }
    assertThat(drain(queue)).hasSize(2);
    send(large);
  }

  @Test
  void aDiskThatOthersFillRefusesSendsAndKeepsDelivering() throws Exception {
    AtomicBoolean full = new AtomicBoolean();
    restart(
        "",
        new Disk() {
          @Override
          public long usableBytes(FileStore volume) throws IOException {
            return full.get() ? 0 : super.usableBytes(volume);
          }

          @Override
          public void write(FileChannel file, long position, byte[] bytes, int length)
              throws IOException {
            if (full.get() && Files.exists(folder.resolve("reserve"))) {
              super.write(file, position, bytes, length / 2);
              throw new IOException("No space left on device");
            }
            super.write(file, position, bytes, length);
          }
        });
    send("a", "b");
    full.set(true);

    assertThatThrownBy(() -> send("refused"))
        .isInstanceOf(ResourceAllocationException.class)
        .hasMessageContaining("disk is full");
    assertThat(drain(queue)).containsExactly("a", "b");

    full.set(false);
    restart();
    send("c");
    assertThat(drain(queue)).containsExactly("c");
  }
}
