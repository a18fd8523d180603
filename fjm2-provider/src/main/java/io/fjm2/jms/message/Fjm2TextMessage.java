package io.fjm2.jms.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.codec.ByteWriter;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import org.jspecify.annotations.Nullable;

/** A message whose body is text, sent as UTF-8. */
public final class Fjm2TextMessage extends Fjm2Message implements TextMessage {
  private @Nullable String text;

  /** The envelope, while the text lies in it undecoded. */
  private @Nullable Envelope encoded;

  public Fjm2TextMessage(@Nullable String text) {
    this.text = text;
  }

  Fjm2TextMessage(Envelope envelope, Receipt receipt) {
    super(envelope, receipt);
    encoded = envelope.style().kind() == Messages.TEXT ? envelope : null;
  }

  @Override
  public int kind() {
    return text == null && encoded == null ? Messages.NULL_TEXT : Messages.TEXT;
  }

  /** Returns a lower bound of the bytes that encoding the body would have to allocate. */
  public int unencodedLength() {
    return text == null ? 0 : text.length();
  }

  @Override
  void encodeBody(Outgoing out, ByteWriter scratch) {
    if (encoded != null) {
      setBody(out, encoded.payload(), encoded.headLength(), encoded.payload().length);
    } else {
      byte[] bytes = text == null ? NO_BYTES : text.getBytes(UTF_8);
      setBody(out, bytes, 0, bytes.length);
    }
  }

  @Override
  public @Nullable String getText() {
    if (encoded != null) {
      int start = encoded.headLength();
      text = new String(encoded.payload(), start, encoded.payload().length - start, UTF_8);
      encoded = null;
    }
    return text;
  }

  @Override
  public void setText(@Nullable String text) throws JMSException {
    checkBodyWritable();
    this.text = text;
  }

  @Override
  public @Nullable Object body() {
    return getText();
  }

  @Override
  public void clearBody() {
    super.clearBody();
    text = null;
    encoded = null;
  }
}
