package io.fjm2.store.wire;

import io.fjm2.bus.Publisher;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;

/**
 * A client's hello, and the store's welcome in return. Either may be repeated.
 *
 * @param link names the client's end for as long as its connection lives
 * @param attempt rises when the client wants a fresh channel
 * @param store the store's persistent id; in a hello, 0 until the client has met a store
 * @param run differs at each start of the store; 0 in a hello
 * @param token names the channel; 0 in a hello, and in a welcome that offers none
 * @param maxMessageSize the sender's
 * @param name the JMS client id in a hello, and the store's node in a welcome
 */
public record Greeting(
    long link, long attempt, long store, long run, long token, int maxMessageSize, String name) {
  private static final Style STYLE = new Style(Channel.PRIORITY, false, 2, 0, 0);
  private static final int SMALLEST_LIMIT = 1024;

  public static boolean isOne(Envelope message) {
    return message.style().kind() == STYLE.kind();
  }

  /** May throw {@link MalformedException}. */
  public static Greeting read(Envelope message) {
    ByteReader in = new ByteReader(message.payload(), 0, message.payload().length);
    if (in.readByte() != Protocol.VERSION) {
      throw new MalformedException("it is of another version of FJM2");
    }
    return new Greeting(
        in.readLong(),
        in.readNumber(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        Math.max(SMALLEST_LIMIT, in.readSize()),
        in.readText());
  }

  /** Sends it if there is room: a hello is repeated until it is answered. */
  public void offer(Publisher publisher, String topic) {
    ByteWriter out = new ByteWriter();
    out.writeByte(Protocol.VERSION);
    out.writeLong(link);
    out.writeNumber(attempt);
    out.writeLong(store);
    out.writeLong(run);
    out.writeLong(token);
    out.writeNumber(maxMessageSize);
    out.writeText(name);
    Outgoing message = new Outgoing();
    message.style = STYLE;
    message.timestamp = System.currentTimeMillis();
    message.body = out.array();
    message.bodyLength = out.length();
    publisher.offer(topic, message);
  }
}
