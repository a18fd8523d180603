package io.fjm2.cli;

import static jakarta.jms.DeliveryMode.PERSISTENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a message as a line. It never deserializes an ObjectMessage. */
final class MessagePrinter {
  private static final Logger LOG = LoggerFactory.getLogger(MessagePrinter.class);
  private static final JsonFactory JSON = new JsonFactory();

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

  private static byte[] bytesOf(@Nullable Object value) throws IOException {
    if (value == null || value instanceof String) {
      return Objects.toString(value, "").getBytes(UTF_8);
    }
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      write(json, value);
    }
    return bytes.toByteArray();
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
    if (message instanceof TextMessage) {
      return "text";
    } else if (message instanceof BytesMessage) {
      return "bytes";
    } else if (message instanceof MapMessage) {
      return "map";
    } else if (message instanceof StreamMessage) {
      return "stream";
    }
    return message instanceof ObjectMessage ? "object" : "none";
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

  static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(entry.getKey().toString());
        write(json, entry.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        write(json, element);
      }
      json.writeEndArray();
    } else {
      json.writeObject(
          value instanceof Character || value instanceof Destination ? value.toString() : value);
    }
  }
}
