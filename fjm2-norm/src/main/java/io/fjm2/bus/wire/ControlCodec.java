package io.fjm2.bus.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.api.LogText;
import io.fjm2.bus.message.TopicNames;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes and reads control messages. */
public final class ControlCodec {
  /** The most bytes before a message's list of changes or of square subscribers. */
  public static final int HEADER_BYTES = 48;

  public static final int SYNCED_BYTES = 28;

  /** Notes are cut to this many characters, which keeps any change within the smallest datagram. */
  public static final int MAX_NOTE_LENGTH = 60;

  /** "FJ", then the version of all the bus's formats. */
  private static final int MAGIC = 0x464A01;

  private static final int HELLO = 1;
  private static final int INTEREST = 2;
  private static final int SYNCED = 3;
  private static final int BYE = 4;
  private static final int PASSED = 5;
  private static final int INQUIRY = 6;
  private static final int STATUS = 7;

  private ControlCodec() {}

  public static int size(Control.Change change) {
    return Long.BYTES
        + 3
        + change.pattern().getBytes(UTF_8).length
        + change.note().getBytes(UTF_8).length;
  }

  public static void write(Control message, ByteBuffer out) {
    if (message.body() instanceof Control.Hello hello) {
      header(message, HELLO, hello.asking(), out);
    } else if (message.body() instanceof Control.Interest interest) {
      header(message, INTEREST, interest.complete(), out);
      out.putInt(interest.target())
          .putInt(interest.link())
          .putLong(interest.from())
          .putLong(interest.to());
      for (Control.Change change : interest.changes()) {
        out.putLong(change.version()).put((byte) ((change.hold() ? 2 : 0) | (change.on() ? 1 : 0)));
        putText(change.pattern(), out);
        putText(change.note(), out);
      }
    } else if (message.body() instanceof Control.Synced synced) {
      header(message, SYNCED, false, out);
      putSynced(synced, out);
    } else if (message.body() instanceof Control.Bye bye) {
      header(message, BYE, false, out);
      out.putInt(bye.lowestId()).putInt(bye.highestId());
      bye.square().forEach(synced -> putSynced(synced, out));
    } else if (message.body() instanceof Control.Passed passed) {
      header(message, PASSED, false, out);
      out.putInt(passed.target()).put((byte) passed.lane()).putLong(passed.mark());
    } else if (message.body() instanceof Control.Inquiry inquiry) {
      header(message, INQUIRY, inquiry.toAll(), out);
    } else if (message.body() instanceof Control.Status status) {
      header(message, STATUS, false, out);
      StatusCodec.write(status.status(), out);
    }
  }

  /**
   * Reads the buffer's remaining bytes.
   *
   * @return null if they are some other program's, or another version's
   * @throws IllegalArgumentException if they are ours but malformed
   */
  public static @Nullable Control read(ByteBuffer in) {
    if (in.remaining() < Integer.BYTES || in.getInt(in.position()) >>> 8 != MAGIC) {
      return null;
    }
    try {
      int type = in.getInt() & 0xFF;
      long origin = in.getLong();
      int pid = in.getInt();
      int flags = in.get();
      Terms terms = new Terms((flags & 16) != 0, in.get() & 0xFF);
      return new Control(
          origin,
          pid,
          (flags & 1) != 0,
          (flags & 2) != 0,
          (flags & 8) != 0,
          terms,
          type == STATUS
              ? new Control.Status(StatusCodec.read(in, (flags & 8) != 0))
              : body(type, (flags & 4) != 0, in));
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("Truncated control message", e);
    }
  }

  private static Control.Body body(int type, boolean flag, ByteBuffer in) {
    return switch (type) {
      case HELLO -> new Control.Hello(flag);
      case INTEREST ->
          new Control.Interest(
              in.getInt(),
              in.getInt(),
              in.getLong(),
              in.getLong(),
              flag,
              rest(in, ControlCodec::change));
      case SYNCED -> synced(in);
      case BYE -> new Control.Bye(in.getInt(), in.getInt(), rest(in, ControlCodec::synced));
      case PASSED -> new Control.Passed(in.getInt(), in.get() & 0xFF, in.getLong());
      case INQUIRY -> new Control.Inquiry(flag);
      default -> throw new IllegalArgumentException("Unknown control message " + type);
    };
  }

  private static <T> List<T> rest(ByteBuffer in, Function<ByteBuffer, T> item) {
    List<T> items = new ArrayList<>();
    while (in.hasRemaining()) {
      items.add(item.apply(in));
    }
    return items;
  }

  private static Control.Change change(ByteBuffer in) {
    long version = in.getLong();
    int flags = in.get();
    String pattern = text(in);
    TopicNames.checkPattern(pattern);
    return new Control.Change(
        version, (flags & 2) != 0, (flags & 1) != 0, pattern, LogText.printable(text(in)));
  }

  private static Control.Synced synced(ByteBuffer in) {
    return new Control.Synced(in.getInt(), in.getInt(), in.getInt(), in.getLong(), in.getLong());
  }

  static String text(ByteBuffer in) {
    byte[] bytes = new byte[in.get() & 0xFF];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private static void header(Control message, int type, boolean flag, ByteBuffer out) {
    out.putInt(MAGIC << 8 | type).putLong(message.origin()).putInt(message.pid());
    int flags =
        (message.tracking() ? 1 : 0)
            | (message.sending() ? 2 : 0)
            | (flag ? 4 : 0)
            | (message.relaying() ? 8 : 0)
            | (message.terms().durable() ? 16 : 0);
    out.put((byte) flags).put((byte) message.terms().groups());
  }

  private static void putSynced(Control.Synced synced, ByteBuffer out) {
    out.putInt(synced.target())
        .putInt(synced.link())
        .putInt(synced.grant())
        .putLong(synced.version())
        .putLong(synced.inForce());
  }

  static void putText(String text, ByteBuffer out) {
    byte[] bytes = text.getBytes(UTF_8);
    out.put((byte) bytes.length).put(bytes);
  }
}
