package io.fjm2.store.wire;

import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;

/**
 * A line of the store's listing.
 *
 * @param messages all that are not acknowledged: waiting, delayed or with a consumer
 */
public record QueueStatus(Definition definition, long messages, int consumers) {
  public static QueueStatus read(ByteReader in) {
    return new QueueStatus(Definition.read(in), in.readNumber(), in.readSize());
  }

  public void writeTo(ByteWriter out) {
    definition.writeTo(out);
    out.writeNumber(messages);
    out.writeNumber(consumers);
  }
}
