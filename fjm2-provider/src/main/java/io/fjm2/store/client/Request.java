package io.fjm2.store.client;

import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.QueueName;
import io.fjm2.store.wire.StoredMessage;

/** A numbered request in the making: acknowledgements first, then messages. */
public final class Request {
  /** Where the link writes the number. */
  static final int NUMBER_AT = 1;

  final String subject;

  private final ByteWriter out;
  private boolean hasMessages;

  private Request(ByteWriter out, int type, int flags, String subject) {
    this.out = out;
    this.subject = subject;
    out.clear();
    out.writeByte(type);
    out.writeLong(0);
    out.writeByte(flags);
  }

  /**
   * Starts a commit.
   *
   * @param scratch space that is free again once the link has the request
   * @param subject what an error calls it, such as "the message"
   */
  public static Request commit(ByteWriter scratch, int flags, String subject) {
    return new Request(scratch, Protocol.COMMIT, flags, subject);
  }

  public static Request purge(QueueName name) {
    return about(name, Protocol.PURGE, "the purge of ");
  }

  public static Request delete(QueueName name) {
    return about(name, Protocol.DELETE, "the deletion of ");
  }

  private static Request about(QueueName name, int type, String action) {
    Request request = new Request(new ByteWriter(), type, 0, action + name);
    name.writeTo(request.out);
    return request;
  }

  void acknowledge(long queue, long consumer, Keys keys) {
    out.writeNumber(queue);
    out.writeNumber(consumer);
    keys.writeTo(out);
  }

  public Request add(Origin origin, String address, Outgoing message) {
    endAcknowledgements();
    StoredMessage.write(out, origin, address, message);
    return this;
  }

  byte[] toBytes() {
    if (!hasMessages && out.array()[0] == Protocol.COMMIT) {
      out.writeByte(0);
    }
    return out.toArray();
  }

  private void endAcknowledgements() {
    if (!hasMessages) {
      hasMessages = true;
      out.writeByte(0);
    }
  }
}
