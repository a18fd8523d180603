package io.fjm2.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/**
 * Lines of UTF-8 that end in LF or CRLF. Unlike a BufferedReader it bounds a line's length, and at
 * bad bytes it has already returned every line before them.
 */
final class Lines {
  private static final char REPLACEMENT = 0xFFFD;
  private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

  private final InputStream in;
  private final int maxBytes;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;
  private long number;

  Lines(InputStream in, int maxBytes) {
    this.in = in;
    this.maxBytes = maxBytes;
  }

  /** Returns null at the end of the input. */
  @Nullable String next() throws IOException {
    number++;
    int length = 0;
    while (true) {
      while (start + length < end && buffer[start + length] != '\n') {
        length++;
      }
      boolean endsInReturn = length > 0 && buffer[start + length - 1] == '\r';
      int textLength = endsInReturn ? length - 1 : length;
      if (textLength > maxBytes) {
        throw refusal(
            "is over " + maxBytes + " bytes: split it, or raise the option maxMessageSize");
      }
      if (start + length < end) {
        return take(textLength, length + 1);
      }
      if (!fill()) {
        return length == 0 ? null : take(textLength, length);
      }
    }
  }

  private boolean fill() throws IOException {
    if (end == buffer.length) {
      byte[] target = start == 0 ? new byte[(int) Math.min(2L * end, maxBytes + 2L)] : buffer;
      System.arraycopy(buffer, start, target, 0, end - start);
      buffer = target;
      end -= start;
      start = 0;
    }
    int count = in.read(buffer, end, buffer.length - end);
    end += Math.max(0, count);
    return count >= 0;
  }

  private String take(int textLength, int consumed) throws IOException {
    String line = new String(buffer, start, textLength, UTF_8);
    if (line.indexOf(REPLACEMENT) >= 0) {
      try {
        UTF_8.newDecoder().decode(ByteBuffer.wrap(buffer, start, textLength));
      } catch (CharacterCodingException e) {
        throw refusal("is not UTF-8: convert the input, for example with iconv");
      }
    }
    start += consumed;
    return number == 1 && line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
  }

  private IOException refusal(String problem) {
    return new IOException("Line " + number + " " + problem + ". The lines before it were sent.");
  }
}
