package io.fjm2.jms.message;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A body that is first written and then read, from start to end: bytes, or a stream. */
abstract class SequentialMessage extends Fjm2Message {
  /** Null while the body is that of the envelope. */
  private @Nullable ByteWriter written;

  private @Nullable ByteReader reader;

  SequentialMessage() {
    written = new ByteWriter();
  }

  SequentialMessage(Envelope envelope, Receipt receipt) {
    super(envelope, receipt);
  }

  final ByteWriter writer() throws MessageNotWriteableException {
    checkBodyWritable();
    return Objects.requireNonNull(written);
  }

  final ByteReader reader() throws MessageNotReadableException {
    if (reader == null) {
      if (!bodyReadOnly) {
        throw new MessageNotReadableException("The body is write-only: call reset first.");
      }
      reader = wholeBody();
    }
    return reader;
  }

  final ByteReader wholeBody() {
    if (written != null) {
      return new ByteReader(written.array(), 0, written.length());
    }
    Envelope received = Objects.requireNonNull(envelope);
    return new ByteReader(received.payload(), received.headLength(), received.payload().length);
  }

  static MessageEOFException endOfBody() {
    return new MessageEOFException("The read goes past the end of the body.");
  }

  @Override
  final void encodeBody(Outgoing out, ByteWriter scratch) {
    if (written != null) {
      setBody(out, written.array(), 0, written.length());
    } else if (envelope != null) {
      setBody(out, envelope.payload(), envelope.headLength(), envelope.payload().length);
    }
  }

  /** Makes the body read-only, and reads from its start. */
  public void reset() {
    bodyReadOnly = true;
    reader = null;
  }

  @Override
  public void clearBody() {
    super.clearBody();
    written = new ByteWriter();
    reader = null;
  }
}
