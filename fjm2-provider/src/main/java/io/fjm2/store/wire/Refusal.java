package io.fjm2.store.wire;

import io.fjm2.bus.BusException;
import io.fjm2.bus.BusException.Reason;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import org.jspecify.annotations.Nullable;

/** Why the store would not do something. The order gives the codes, on the wire and on disk. */
public enum Refusal {
  QUOTA(
      Reason.LIMIT,
      "it holds as much as its storeQuota allows. Consume or purge some messages, or raise the quota."),
  DISK_FULL(Reason.LIMIT, "its disk is full. Consume or purge some messages, or free some space."),
  TOO_LARGE(
      Reason.TOO_LARGE,
      "that is over its maxMessageSize. Send less at once, or raise the option on every node."),
  TOO_MANY(
      Reason.LIMIT,
      "it has as many queues, subscriptions or consumers as it can take. Delete or close some."),
  NOT_HELD(
      Reason.REFUSED,
      "a message that it consumed has since gone to another consumer, expired or been purged. Do the work again."),
  NOT_FOUND(
      Reason.NOT_FOUND,
      "there is no such queue or subscription. Check the name and the client id."),
  IN_USE(
      Reason.REFUSED,
      "it has an open consumer. Close that first; one that died is let go after 10 s."),
  OTHER_KIND(
      Reason.REFUSED,
      "a shared and an unshared durable subscription cannot have the same name. Unsubscribe, or choose another.");

  private final Reason reason;

  /** The cause and the remedy. */
  public final String text;

  Refusal(Reason reason, String text) {
    this.reason = reason;
    this.text = text;
  }

  /** Returns null for the code of success. */
  public static @Nullable Refusal read(ByteReader in) {
    int code = in.readByte();
    if (code < 0 || code > values().length) {
      throw new MalformedException("it has an unknown refusal");
    }
    return code == 0 ? null : values()[code - 1];
  }

  @SuppressWarnings("EnumOrdinal") // as the enum says
  public static void write(ByteWriter out, @Nullable Refusal refusal) {
    out.writeByte(refusal == null ? 0 : refusal.ordinal() + 1);
  }

  /** Takes what was asked, worded to follow "refused". */
  public BusException toException(String request) {
    return new BusException(reason, "The store refused " + request + ": " + text);
  }
}
