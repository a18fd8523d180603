package io.fjm2.cli;

import static jakarta.jms.DeliveryMode.PERSISTENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a message as a line. It never deserializes an ObjectMessage. */
final class MessagePrinter {
  private static final Logger LOG = LoggerFactory.getLogger(MessagePrinter.class);

  private final OutputStream out;
  private final boolean wholeAsJson;

  MessagePrinter(OutputStream out, boolean wholeAsJson) {
    this.out = out;
    this.wholeAsJson = wholeAsJson;
  }

  void print(Message message) throws JMSException, IOException {
    try {
      out.write(bytesOf(wholeAsJson ? whole(message) : body(message)));
      out.write('\n');
    } catch (MessageFormatException e) {
      LOG.warn("Skipping {}: {}", message, e.getMessage());
    }
  }

  private static byte[] bytesOf(@Nullable Object value) {
    return switch (value) {
      case null -> new byte[0];
      case String text -> text.getBytes(UTF_8);
      case byte[] bytes -> bytes;
      default -> Json.bytesOf(value);
    };
  }

  private static Map<String, @Nullable Object> whole(Message message) throws JMSException {
    Map<String, @Nullable Object> properties = new LinkedHashMap<>();
    for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
      String name = (String) names.nextElement();
      properties.put(name, message.getObjectProperty(name));
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("destination", message.getJMSDestination());
    fields.put("id", message.getJMSMessageID());
    fields.put("timestamp", message.getJMSTimestamp());
    fields.put("expiration", message.getJMSExpiration());
    fields.put("priority", message.getJMSPriority());
    fields.put("persistent", message.getJMSDeliveryMode() == PERSISTENT);
    fields.put("correlationId", message.getJMSCorrelationID());
    fields.put("type", message.getJMSType());
    fields.put("replyTo", message.getJMSReplyTo());
    fields.put("properties", properties);
    fields.put("bodyType", bodyType(message));
    fields.put("body", body(message));
    return fields;
  }

  private static String bodyType(Message message) {
    return switch (message) {
      case TextMessage _ -> "text";
      case BytesMessage _ -> "bytes";
      case MapMessage _ -> "map";
      case StreamMessage _ -> "stream";
      case ObjectMessage _ -> "object";
      default -> "none";
    };
  }

  private static @Nullable Object body(Message message) throws JMSException {
    if (!(message instanceof StreamMessage stream)) {
      return message instanceof ObjectMessage ? null : message.getBody(Object.class);
    }
    List<@Nullable Object> values = new ArrayList<>();
    try {
      while (true) {
        values.add(stream.readObject());
      }
    } catch (MessageEOFException end) {
      return values;
    }
  }
}
