package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.Bus;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ObjectMessageTest extends JmsFixture {
  private static final AtomicInteger MARKERS_READ = new AtomicInteger();

  private static final class Marker implements Serializable {
    private static final long serialVersionUID = 1;

    private void readObject(ObjectInputStream in) {
      MARKERS_READ.incrementAndGet();
    }
  }

  static Stream<Object> jdkValues() {
    return Stream.of(
        "text",
        new int[][] {{1}, {2, 3}},
        new BigDecimal("1.50"),
        ZonedDateTime.now(),
        Calendar.getInstance(),
        new java.sql.Timestamp(1),
        UUID.randomUUID(),
        EnumSet.of(DayOfWeek.MONDAY),
        Map.of("a", List.of(1, 2), "b", Set.of('c')),
        Collections.unmodifiableList(new LinkedList<>(Arrays.asList(1, null))),
        new ConcurrentHashMap<>(Map.of(1, new TreeSet<>(Set.of(2)))),
        new HashSet<>(IntStream.range(0, 100_000).boxed().toList()));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("jdkValues")
  void jdkValuesAndCollectionsPassByDefault(Serializable value) throws Exception {
    assertThat(roundTrip(session.createObjectMessage(value)).getObject()).isEqualTo(value);
  }

  @Test
  void anUntrustedClassIsNamedAndNeverRunAndTheNextMessageArrives() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic, "p IS NULL");
    int before = MARKERS_READ.get();
    producer.send(
        session.createObjectMessage(new ArrayList<>(List.of(new Marker[] {new Marker()}))));
    send("next");

    ObjectMessage message = (ObjectMessage) next(consumer);

    assertThatThrownBy(message::getObject)
        .isInstanceOf(MessageFormatException.class)
        .hasMessageContainingAll(Marker.class.getName(), "trustedPackages");
    assertThat(message.isBodyAssignableTo(Object.class)).isFalse();
    assertThat(message.toString()).contains("prices.usd");
    assertThat(MARKERS_READ).hasValue(before);
    assertThat(nextText(consumer)).isEqualTo("next");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"io.fjm2|true", "com.acme, io.*|true", "*|true", "io.fjm|false"})
  void trustedPackagesCoversSubpackagesButNotLongerNames(String packages, boolean trusted)
      throws Exception {
    MessageConsumer consumer =
        connect("trustedPackages=" + packages).createSession().createConsumer(topic);

    producer.send(session.createObjectMessage(new Marker()));

    assertThat(next(consumer).isBodyAssignableTo(Marker.class)).isEqualTo(trusted);
  }

  @Test
  void theObjectIsASnapshotThatItsOwnSenderCanAlwaysRead() throws Exception {
    ArrayList<Object> list = new ArrayList<>(List.of(new Marker()));
    ObjectMessage message = session.createObjectMessage(list);
    list.clear();

    assertThat((List<?>) message.getObject()).hasSize(1);
  }

  @Test
  void deepNestingIsRefusedUntilTheOptionAllowsIt() throws Exception {
    MessageConsumer lenient = connect("maxObjectDepth=100").createSession().createConsumer(topic);
    Object[] nested = {};
    for (int i = 0; i < 50; i++) {
      nested = new Object[] {nested};
    }

    assertThatThrownBy(roundTrip(session.createObjectMessage(nested))::getObject)
        .hasMessageContaining("maxObjectDepth");
    assertThat(next(lenient).getBody(Object[].class)).isEqualTo(nested);
  }

  @Test
  void anArrayLongerThanTheBodyIsRefusedBeforeItIsAllocated() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject(new long[0]);
    Outgoing damaged = new Outgoing();
    damaged.style = new Style(4, false, 5, 0, 0);
    damaged.body =
        ByteBuffer.wrap(bytes.toByteArray()).putInt(bytes.size() - 4, 2_000_000_000).array();
    damaged.bodyLength = bytes.size();
    MessageConsumer consumer = session.createConsumer(topic);

    Bus bus = Bus.open(Fjm2Url.parse(url));
    bus.newPublisher(null).send("prices.usd", damaged);
    bus.close();

    assertThatThrownBy(((ObjectMessage) next(consumer))::getObject)
        .hasMessageContaining("more elements");
  }
}
