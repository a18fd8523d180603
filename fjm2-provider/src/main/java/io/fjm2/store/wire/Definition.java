package io.fjm2.store.wire;

import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.jms.selector.Selector;
import jakarta.jms.InvalidSelectorException;
import org.jspecify.annotations.Nullable;

/**
 * What a queue or subscription is.
 *
 * @param shared whether it may have several consumers
 * @param pattern a subscription's topics
 * @param selector chooses what enters a subscription; or, when a consumer opens a queue, what that
 *     consumer takes. Empty for all
 * @param noLocal whether it leaves out what its own client id sends
 */
public record Definition(
    QueueName name, boolean shared, String pattern, String selector, boolean noLocal) {

  public static Definition ofQueue(String name, String selector) {
    return new Definition(QueueName.ofQueue(name), true, "", selector, false);
  }

  public static Definition read(ByteReader in) {
    return new Definition(
        QueueName.read(in),
        in.readByte() != 0,
        Protocol.readName(in),
        in.readText(),
        in.readByte() != 0);
  }

  public void writeTo(ByteWriter out) {
    name.writeTo(out);
    out.writeByte(shared ? 1 : 0);
    out.writeText(pattern);
    out.writeText(selector);
    out.writeByte(noLocal ? 1 : 0);
  }

  public boolean isQueue() {
    return name.kind() == QueueName.Kind.QUEUE;
  }

  /** Compiles the selector, which the client has checked; null if there is none. */
  public @Nullable Selector compile() {
    try {
      return Selector.parse(selector, null);
    } catch (InvalidSelectorException e) {
      throw new MalformedException("its selector is not valid");
    }
  }
}
