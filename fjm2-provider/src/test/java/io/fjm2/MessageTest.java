package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.Bus;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest extends JmsFixture {
  private static final List<Object> PROPERTY_VALUES =
      List.of(true, (byte) -1, (short) 2, 3, 4L, 5.5f, 6.5, "grüße 😀", "");

  @Test
  void aSendStampsTheHeadersThatTheReceiverSees() throws Exception {
    Message sent = session.createMessage();
    sent.setJMSCorrelationID("order-1");
    sent.setJMSType("quote");
    sent.setJMSReplyTo(session.createQueue("replies"));
    sent.setJMSPriority(1);
    sent.setJMSMessageID("overwritten");
    producer.setPriority(7);
    producer.setTimeToLive(60_000);
    producer.setDeliveryMode(NON_PERSISTENT);
    long before = System.currentTimeMillis();

    Message received = roundTrip(sent);

    for (Message message : List.of(sent, received)) {
      assertThat(message.getJMSMessageID()).startsWith("ID:").isEqualTo(sent.getJMSMessageID());
      assertThat(message.getJMSTimestamp()).isBetween(before, System.currentTimeMillis());
      assertThat(message.getJMSExpiration()).isEqualTo(sent.getJMSTimestamp() + 60_000);
      assertThat(message.getJMSPriority()).isEqualTo(7);
      assertThat(message.getJMSDeliveryMode()).isEqualTo(NON_PERSISTENT);
      assertThat(message.getJMSDestination()).isEqualTo(topic);
      assertThat(message.getJMSCorrelationID()).isEqualTo("order-1");
      assertThat(message.getJMSType()).isEqualTo("quote");
      assertThat(((Queue) message.getJMSReplyTo()).getQueueName()).isEqualTo("replies");
      assertThat(message.getJMSRedelivered()).isFalse();
    }
    assertThat(roundTrip(sent).getJMSMessageID()).isNotEqualTo(received.getJMSMessageID());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 9, 100_000})
  void propertiesAndMapEntriesKeepTheirTypesInAnyNumberAndOrder(int count) throws Exception {
    MapMessage sent = session.createMapMessage();
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    for (int i : numbers) {
      sent.setIntProperty("ñ-" + i, 0);
      sent.setObjectProperty("ñ-" + i, PROPERTY_VALUES.get(i % 9));
      sent.setObject("n" + i, PROPERTY_VALUES.get(i % 9));
    }

    MapMessage received = roundTrip(sent);

    Collections.shuffle(numbers, new Random(count));
    for (int i : numbers) {
      assertThat(received.getObjectProperty("ñ-" + i)).isEqualTo(PROPERTY_VALUES.get(i % 9));
      assertThat(received.getObject("n" + i)).isEqualTo(PROPERTY_VALUES.get(i % 9));
      assertThat(received.getObject("n" + i + "x")).isNull();
    }
    assertThat(Collections.list((Enumeration<?>) received.getMapNames())).hasSize(count);
    assertThat(received.getIntProperty("JMSXDeliveryCount")).isOne();
  }

  /** The rows of the table in JMS 3.11.3. */
  @ParameterizedTest
  @CsvSource({
    "0, Boolean String",
    "1, Byte Short Int Long String",
    "2, Short Int Long String",
    "3, Char String",
    "4, Int Long String",
    "5, Long String",
    "6, Float Double String",
    "7, Double String",
    "8, Boolean Byte Short Int Long Float Double String",
    "9, Bytes"
  })
  void valuesConvertExactlyAsTheTableSays(int row, String readableAs) throws Exception {
    MapMessage map = session.createMapMessage();
    map.setObject(
        "v", List.of(true, (byte) 1, (short) 1, '1', 1, 1L, 1f, 1d, "1", new byte[1]).get(row));
    MapMessage received = roundTrip(map);

    List<String> readable = new ArrayList<>();
    for (String type : "Boolean Byte Short Char Int Long Float Double String Bytes".split(" ")) {
      try {
        MapMessage.class.getMethod("get" + type, String.class).invoke(received, "v");
        readable.add(type);
      } catch (InvocationTargetException e) {
        assertThat(e).cause().isInstanceOf(MessageFormatException.class);
      }
    }
    assertThat(String.join(" ", readable)).isEqualTo(readableAs);
  }

  @Test
  void aMissingValueReadsAsValueOfNullWould() throws Exception {
    Message message = roundTrip(session.createMessage());

    assertThat(message.getBooleanProperty("p")).isFalse();
    assertThat(message.getStringProperty("p")).isNull();
    assertThatThrownBy(() -> message.getIntProperty("p")).isInstanceOf(NumberFormatException.class);
    assertThatThrownBy(() -> message.getDoubleProperty("p"))
        .isInstanceOf(NullPointerException.class);
  }

  @Test
  void aReceivedMessageIsReadOnlyUntilClearedAndOthersNeverSeeItsChanges() throws Exception {
    MessageConsumer other = session.createConsumer(topic);
    TextMessage sent = session.createTextMessage("text");
    sent.setIntProperty("p", 1);
    TextMessage received = roundTrip(sent);
    sent.setText("changed after the send");

    assertThatThrownBy(() -> received.setText("x"))
        .isInstanceOf(MessageNotWriteableException.class);
    assertThatThrownBy(() -> received.setIntProperty("p", 2))
        .isInstanceOf(MessageNotWriteableException.class);
    received.clearBody();
    received.clearProperties();
    received.setIntProperty("q", 2);

    assertThat(received.getText()).isNull();
    assertThat(received.propertyExists("p")).isFalse();
    Message untouched = next(other);
    assertThat(untouched.getBody(String.class)).isEqualTo("text");
    assertThat(untouched.getIntProperty("p")).isOne();
  }

  @Test
  void nullAndEmptyTextStayApart() throws Exception {
    assertThat(roundTrip(session.createTextMessage()).getText()).isNull();
    assertThat(roundTrip(session.createTextMessage("")).getText()).isEmpty();
  }

  @Test
  void bytesAreLaidOutAsDataOutputDoesAndAFailedReadTakesNothing() throws Exception {
    BytesMessage sent = session.createBytesMessage();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    DataOutputStream data = new DataOutputStream(expected);
    sent.writeObject(1.5);
    data.writeDouble(1.5);
    sent.writeUTF("é\0");
    data.writeUTF("é\0");
    sent.writeShort((short) -2);
    data.writeShort(-2);
    assertThatThrownBy(sent::readByte).isInstanceOf(MessageNotReadableException.class);

    BytesMessage received = roundTrip(sent);

    assertThat(received.getBody(byte[].class)).isEqualTo(expected.toByteArray());
    assertThat(received.readDouble()).isEqualTo(1.5);
    assertThat(received.readUTF()).isEqualTo("é\0");
    assertThatThrownBy(received::readInt).isInstanceOf(MessageEOFException.class);
    assertThatThrownBy(received::readUTF).isInstanceOf(MessageEOFException.class);
    assertThat(received.readUnsignedShort()).isEqualTo(65_534);
    assertThat(received.readBytes(new byte[1])).isEqualTo(-1);
    assertThat(roundTrip(received).getBody(byte[].class))
        .as("forwarded")
        .isEqualTo(expected.toByteArray());
  }

  @Test
  void aStreamReadsBytesInPiecesAndRetriesAFailedConversion() throws Exception {
    StreamMessage sent = session.createStreamMessage();
    sent.writeString("text");
    sent.writeBytes(new byte[] {1, 2, 3, 4});
    sent.writeObject(null);
    StreamMessage received = roundTrip(sent);
    byte[] piece = new byte[2];

    assertThatThrownBy(received::readInt).isInstanceOf(NumberFormatException.class);
    assertThat(received.readString()).isEqualTo("text");
    assertThat(received.readBytes(piece)).isEqualTo(2);
    assertThatThrownBy(received::readObject).isInstanceOf(MessageFormatException.class);
    assertThat(received.readBytes(piece)).isEqualTo(2);
    assertThat(piece).containsExactly(3, 4);
    assertThat(received.readBytes(piece)).isEqualTo(-1);
    assertThat(received.readObject()).isNull();
    assertThatThrownBy(received::readObject).isInstanceOf(MessageEOFException.class);
    assertThat(received.isBodyAssignableTo(Object.class)).isFalse();
  }

  @Test
  void anotherProvidersMessageAndTopicAreSentAndTheMessageIsStamped() throws Exception {
    StreamMessage inner = session.createStreamMessage();
    inner.writeLong(7);
    inner.setStringProperty("p", "v");
    inner.setJMSReplyTo((Topic) () -> "replies");
    StreamMessage foreign =
        (StreamMessage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {StreamMessage.class},
                (proxy, method, arguments) -> callAsJms11(inner, method, arguments));
    MessageConsumer consumer = session.createConsumer(topic);

    session.createProducer((Topic) () -> "prices.usd").send(foreign);

    StreamMessage received = (StreamMessage) next(consumer);
    assertThat(received.readLong()).isEqualTo(7);
    assertThat(received.getStringProperty("p")).isEqualTo("v");
    assertThat(received.getJMSReplyTo()).isEqualTo(session.createTopic("replies"));
    assertThat(foreign.getJMSMessageID()).isEqualTo(received.getJMSMessageID());
  }

  private static Object callAsJms11(Message target, Method method, Object[] arguments)
      throws Throwable {
    if (method.getName().endsWith("DeliveryTime")) {
      throw new AbstractMethodError();
    }
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @Test
  void junkFromThePublisherOnlyEverGivesMessageFormatException() throws Exception {
    MessageConsumer all = session.createConsumer(topic);
    MessageConsumer selective =
        session.createConsumer(topic, "a = 1 OR b LIKE '%x' OR JMSType = 't' OR JMSPriority = 9");
    Bus bus = Bus.open(Fjm2Url.parse(url));
    Publisher raw = bus.newPublisher(null);
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      raw.send("prices.usd", junk(random));
      try {
        readEverything(next(all));
      } catch (MessageFormatException e) {
        refused++;
      }
    }
    bus.close();

    assertThat(refused).isBetween(1000, 19_000);
    producer.send(session.createTextMessage("sound"), PERSISTENT, 9, 0);
    assertThat(nextText(selective)).isEqualTo("sound");
  }

  private static Outgoing junk(Random random) {
    byte[] bytes = new byte[random.nextInt(12)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (random.nextInt(5) == 0 ? random.nextInt() : random.nextInt(12));
    }
    Outgoing junk = new Outgoing();
    junk.style = new Style(4, false, random.nextInt(9), 0, 0);
    junk.head = bytes;
    junk.headLength = random.nextBoolean() ? 0 : bytes.length;
    junk.body = bytes;
    junk.bodyLength = bytes.length;
    return junk;
  }

  private static void readEverything(Message message) throws JMSException {
    message.getObjectProperty("a");
    message.getJMSReplyTo();
    message.getJMSCorrelationID();
    message.getPropertyNames();
    if (message instanceof StreamMessage stream) {
      try {
        while (true) {
          stream.readObject();
        }
      } catch (MessageEOFException end) {
        return;
      }
    }
    message.getBody(Object.class);
  }
}
