package io.fjm2.store.wire;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import java.util.Arrays;

/**
 * A view of a message as it goes to the store, lies in the journal and goes to a consumer: the same
 * bytes throughout, from {@code start} to {@code end}.
 */
@SuppressWarnings("ArrayRecordComponent") // it is a view
public record StoredMessage(
    long origin,
    long id,
    long timestamp,
    Style style,
    String address,
    int headLength,
    byte[] bytes,
    int start,
    int payloadStart,
    int end) {
  private static final int PERSISTENT = 0x10;

  public static void write(ByteWriter out, Origin origin, String address, Outgoing message) {
    int start = out.length();
    Style style = message.style;
    out.writeInt(0);
    out.writeLong(origin.id());
    out.writeNumber(message.id);
    out.writeNumber(message.timestamp);
    out.writeByte(style.priority() | (style.persistent() ? PERSISTENT : 0));
    out.writeByte(style.kind());
    out.writeNumber(style.timeToLiveMs());
    out.writeNumber(style.delayMs());
    out.writeText(address);
    out.writeNumber(message.headLength);
    out.write(message.head, 0, message.headLength);
    out.write(message.body, message.bodyOffset, message.bodyLength);
    out.setInt(start, out.length() - start - Integer.BYTES);
  }

  /** May throw {@link MalformedException}. */
  public static StoredMessage read(ByteReader from) {
    int start = from.position();
    ByteReader in = new ByteReader(from.array(), from.skip(from.readInt()), from.position());
    long origin = in.readLong();
    long id = in.readNumber();
    long timestamp = in.readNumber();
    Style style = readStyle(in);
    String address = Protocol.readName(in);
    int headLength = in.readSize();
    int payloadStart = in.skip(headLength);
    return new StoredMessage(
        origin,
        id,
        timestamp,
        style,
        address,
        headLength,
        in.array(),
        start,
        payloadStart,
        from.position());
  }

  private static Style readStyle(ByteReader in) {
    int flags = in.readByte();
    try {
      return new Style(
          flags & ~PERSISTENT,
          (flags & PERSISTENT) != 0,
          in.readByte(),
          in.readNumber(),
          in.readNumber());
    } catch (IllegalArgumentException e) {
      throw new MalformedException("its priority, kind or times are out of range");
    }
  }

  public int length() {
    return end - start;
  }

  public void writeTo(ByteWriter out) {
    out.write(bytes, start, length());
  }

  /** Returns when it expires, or {@link Long#MAX_VALUE}. */
  public long expiresAt() {
    return style.timeToLiveMs() == 0 ? Long.MAX_VALUE : style.expiration(timestamp);
  }

  public Envelope toEnvelope(int redeliveries) {
    return envelope(end, redeliveries);
  }

  /** Returns it without its body, which is enough for a selector. */
  public Envelope toHead(int redeliveries) {
    return envelope(payloadStart + headLength, redeliveries);
  }

  private Envelope envelope(int upTo, int redeliveries) {
    byte[] payload = Arrays.copyOfRange(bytes, payloadStart, upTo);
    return new Envelope(
        new Origin(origin, ""),
        address,
        style,
        id,
        timestamp,
        payload,
        headLength,
        null,
        redeliveries);
  }
}
