package io.fjm2.store.wire;

import io.fjm2.api.LogText;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import java.util.Locale;

/**
 * Names something that holds messages. To the store, a subscription is a queue that a topic feeds.
 *
 * @param clientId empty for a queue, and for a subscription made without one
 */
public record QueueName(Kind kind, String clientId, String name) {
  /** The three name spaces. Their order is part of the formats. */
  public enum Kind {
    QUEUE,
    /** A durable subscription, shared or not. */
    DURABLE,
    /** A shared subscription that ends with its last consumer. */
    SHARED
  }

  public static QueueName ofQueue(String name) {
    return new QueueName(Kind.QUEUE, "", name);
  }

  public static QueueName read(ByteReader in) {
    int kind = in.readByte();
    if (kind < 0 || kind >= Kind.values().length) {
      throw new MalformedException("it names an unknown kind of queue");
    }
    return new QueueName(Kind.values()[kind], Protocol.readName(in), Protocol.readName(in));
  }

  @SuppressWarnings("EnumOrdinal") // as the enum says
  public void writeTo(ByteWriter out) {
    out.writeByte(kind.ordinal());
    out.writeText(clientId);
    out.writeText(name);
  }

  /** Returns it as commands take it, without the client id. */
  public String label() {
    return kind.name().toLowerCase(Locale.ROOT) + ":" + name;
  }

  @Override
  public String toString() {
    return LogText.printable(label() + (clientId.isEmpty() ? "" : " of client " + clientId));
  }
}
