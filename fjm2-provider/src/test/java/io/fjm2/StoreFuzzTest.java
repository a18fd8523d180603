package io.fjm2;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.Bus;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.store.wire.Channel;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Greeting;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.QueueName;
import io.fjm2.store.wire.StoredMessage;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Sends the test's own store requests that are sound, and the same with bytes changed. */
class StoreFuzzTest extends StoreFixture {
  private static final int RUNS = Integer.getInteger("fuzz.runs", 1500);

  @Test
  void noRequestStopsTheStoreOrSpoilsItsJournal() throws Exception {
    Bus bus = Bus.open(Fjm2Url.parse(url));
    Publisher publisher = bus.newLinkPublisher();
    Inbox inbox = new Inbox();
    inbox.setPaused(false);
    Subscription answers = bus.subscribe(Protocol.clientTopic(1), inbox, null, "test");
    Random random = new Random(1);
    for (int run = 0; run < RUNS; run++) {
      new Greeting(1, run, 0, 0, 0, 1 << 20, "").offer(publisher, Protocol.HELLO_TOPIC);
      Envelope answer;
      do {
        answer = requireNonNull(answers.take(SECONDS.toNanos(10)), "the store has stopped");
      } while (!Greeting.isOne(answer));
      Greeting welcome = Greeting.read(answer);
      Channel channel =
          new Channel(publisher, Protocol.storeTopic(welcome.run()), welcome.token(), 1 << 20, 0);
      for (byte[] request : requests(run, random)) {
        if (random.nextInt(4) == 0) {
          request[random.nextInt(request.length)] ^= (byte) (1 << random.nextInt(8));
        }
        channel.add(
            random.nextInt(30) == 0
                ? Arrays.copyOf(request, random.nextInt(request.length))
                : request);
      }
      channel.add(new byte[] {Protocol.BYE});
      assertThat(channel.flush()).isTrue();
      // The store takes hellos and requests by turns, so these must be through before the next.
      browse("");
    }
    bus.close();

    assertThat(factory.counters().get(Counter.INVALID_RECORDS)).isPositive();
    assertThat(store.isRunning()).isTrue();
    restart();
    send("sound");
    assertThat(drain(queue)).containsExactly("sound");
  }

  private static List<byte[]> requests(int run, Random random) {
    QueueName name = new QueueName(QueueName.Kind.values()[random.nextInt(3)], "", "q");
    Definition definition =
        new Definition(name, true, "t.>", random.nextBoolean() ? "" : "a IS NULL", false);
    Keys keys = new Keys();
    keys.add(Keys.key(5, random.nextInt(run + 1)));
    Outgoing message = new Outgoing();
    message.style = new Style(4, true, 0, random.nextInt(2), random.nextInt(2));
    message.timestamp = System.currentTimeMillis();
    return List.of(
        request(
            Protocol.OPEN,
            out -> {
              out.writeNumber(1);
              definition.writeTo(out);
              keys.writeTo(out);
            }),
        request(Protocol.CREDIT, out -> out.write(new byte[] {9, 99}, 0, 2)),
        numbered(
            Protocol.COMMIT,
            2L * run + 1,
            out -> {
              out.write(new byte[] {1, 1}, 0, 2);
              keys.writeTo(out);
              out.writeByte(0);
              StoredMessage.write(
                  out, new Origin(1, ""), random.nextBoolean() ? "t.a" : "$fjm2.q.q", message);
            }),
        request(
            Protocol.BROWSE,
            out -> {
              definition.writeTo(out);
              out.writeNumber(1);
            }),
        request(
            Protocol.RESET,
            out -> {
              out.write(new byte[] {1, (byte) random.nextInt(4)}, 0, 2);
              keys.writeTo(out);
            }),
        numbered(
            random.nextBoolean() ? Protocol.PURGE : Protocol.DELETE, 2L * run + 2, name::writeTo));
  }

  private static byte[] request(int type, Consumer<ByteWriter> rest) {
    ByteWriter out = new ByteWriter();
    out.writeByte(type);
    out.writeNumber(1);
    rest.accept(out);
    return out.toArray();
  }

  private static byte[] numbered(int type, long number, Consumer<ByteWriter> rest) {
    ByteWriter out = new ByteWriter();
    out.writeByte(type);
    out.writeLong(number);
    out.writeByte(0);
    rest.accept(out);
    return out.toArray();
  }
}
