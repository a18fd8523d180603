package io.fjm2.norm.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.api.LogText;
import io.fjm2.norm.seal.Seal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The payload of a greeting between two ends. A question is padded to a size, and its answer says
 * that so much came through.
 *
 * @param site whether its sender is a gateway, rather than a client
 * @param dialer which of the asker's addresses this was sent to, or 0; echoed
 * @param askedAtNs by the asker's clock; echoed
 * @param size of the question, sealed; echoed
 * @param name its sender's, for people
 */
record Hail(boolean site, int dialer, long askedAtNs, int size, String name) {
  /** The least that a question is padded to. No answer is longer, so none amplifies. */
  static final int SMALL = 256;

  private static final int MAX_NAME_BYTES = 160;
  private static final int FIXED_BYTES = 1 + Integer.BYTES + Long.BYTES + Character.BYTES + 1;

  /** Returns null if the bytes are too few. */
  static @Nullable Hail read(ByteBuffer in) {
    try {
      return new Hail(in.get() != 0, in.getInt(), in.getLong(), in.getChar(), text(in));
    } catch (BufferUnderflowException e) {
      return null;
    }
  }

  ByteBuffer write(boolean padded) {
    byte[] text = name.getBytes(UTF_8);
    int length = Math.min(MAX_NAME_BYTES, text.length);
    ByteBuffer out =
        ByteBuffer.allocate(padded ? size - Seal.GREETING_BYTES : FIXED_BYTES + length);
    out.put((byte) (site ? 1 : 0)).putInt(dialer).putLong(askedAtNs).putChar((char) size);
    return out.put((byte) length).put(text, 0, length).clear();
  }

  private static String text(ByteBuffer in) {
    byte[] bytes = new byte[in.get() & 0xFF];
    in.get(bytes);
    return LogText.printable(new String(bytes, UTF_8));
  }
}
