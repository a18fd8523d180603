package io.fjm2.jms.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.message.Origin;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The headers that an application sets, and the properties. Encoded, it is a byte that says which
 * headers follow, those headers, and the properties; or no bytes at all, if there is none of them.
 */
public final class Head {
  /** The property that the provider answers itself, whatever a message carries. */
  public static final String DELIVERY_COUNT = "JMSXDeliveryCount";

  private static final int CORRELATION_ID = 1;
  private static final int TYPE = 2;
  private static final int REPLY_TO = 4;

  /** A string or bytes. */
  public @Nullable Object correlationId;

  public @Nullable String type;

  /** A destination's address. */
  public @Nullable String replyTo;

  public FieldTable properties;

  public Head() {
    properties = new FieldTable();
  }

  /** Reads the start of a payload; may throw {@link MalformedException}. */
  public Head(byte[] payload, int length) {
    ByteReader in = new ByteReader(payload, 0, length);
    int present = length == 0 ? 0 : in.readByte();
    if ((present & ~(CORRELATION_ID | TYPE | REPLY_TO)) != 0) {
      throw new MalformedException("it has an unknown header");
    }
    correlationId = (present & CORRELATION_ID) == 0 ? null : Values.read(in);
    type = (present & TYPE) == 0 ? null : in.readText();
    replyTo = (present & REPLY_TO) == 0 ? null : in.readText();
    properties = new FieldTable(payload, in.position(), length);
  }

  /** Returns the correlation id as text; one that was set as bytes is read as UTF-8. */
  public @Nullable String correlationText() {
    return correlationId instanceof byte[] bytes
        ? new String(bytes, UTF_8)
        : Objects.toString(correlationId, null);
  }

  public void writeTo(ByteWriter out) {
    int present =
        (correlationId == null ? 0 : CORRELATION_ID)
            | (type == null ? 0 : TYPE)
            | (replyTo == null ? 0 : REPLY_TO);
    if (present == 0 && properties.isEmpty()) {
      return;
    }
    out.writeByte(present);
    if (correlationId != null) {
      Values.write(out, correlationId);
    }
    if (type != null) {
      out.writeText(type);
    }
    if (replyTo != null) {
      out.writeText(replyTo);
    }
    properties.writeTo(out);
  }

  /** Returns a JMSMessageID, which never travels: the bus's origin and id make it up. */
  public static String messageId(Origin origin, long id) {
    return "ID:" + Long.toHexString(origin.id()) + "-" + Long.toHexString(id);
  }
}
