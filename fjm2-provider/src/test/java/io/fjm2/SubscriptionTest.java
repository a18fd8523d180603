package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.api.Counter;
import jakarta.jms.Connection;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubscriptionTest extends StoreFixture {
  private Session as(String clientId) throws JMSException {
    return connect("clientId=" + clientId).createSession();
  }

  @Test
  void aDurableSubscriptionKeepsWhatIsPublishedWhileItsConsumerIsAway() throws Exception {
    publish("before");
    Session client = as("a");
    client.createDurableSubscriber(topic, "s").close();
    MessageConsumer live = session.createConsumer(topic);
    publish("one");
    restart();
    publish("two");

    assertThat(drain(client.createDurableSubscriber(topic, "s"))).containsExactly("one", "two");
    assertThat(drain(live)).containsExactly("one", "two");
  }

  @ParameterizedTest
  @ValueSource(strings = {"prices.usd", "prices.*", "*.usd", "prices.usd.>", ">"})
  void itGetsNonPersistentMessagesThatMatchInOrderWithTheOthers(String pattern) throws Exception {
    MessageProducer publisher = session.createProducer(topic);
    publisher.send(session.createTextMessage("before"), NON_PERSISTENT, 4, 0);
    MessageConsumer consumer =
        session.createSharedDurableConsumer(session.createTopic(pattern), "s", "JMSType IS NULL");
    Message unwanted = session.createTextMessage("typed");
    unwanted.setJMSType("t");

    publisher.send(session.createTextMessage("a"), NON_PERSISTENT, 4, 0);
    publisher.send(unwanted);
    publish("b");
    publisher.send(session.createTextMessage("c"), NON_PERSISTENT, 4, 0);

    assertThat(drain(consumer)).containsExactly("a", "b", "c");
  }

  @Test
  void aCommitReachesASubscriptionMadeSinceTheSendThoughItsThreadIsInterrupted() throws Exception {
    MessageConsumer live = session.createConsumer(topic);
    Session work = connection.createSession(Session.SESSION_TRANSACTED);
    work.createProducer(topic).send(work.createTextMessage("a"), NON_PERSISTENT, 4, 0);
    MessageConsumer durable = session.createSharedDurableConsumer(topic, "s");

    Thread.currentThread().interrupt();
    work.commit();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(drain(durable)).containsExactly("a");
    assertThat(drain(live)).containsExactly("a");
  }

  @Test
  void aCloseCountsTheCopiesThatTheStoreNeverGot() throws Exception {
    session.createSharedDurableConsumer(topic, "s").close();
    Connection hasty = connect("sendTimeout=500ms");
    Session own = hasty.createSession();
    own.createProducer(topic).send(own.createTextMessage("kept"), NON_PERSISTENT, 4, 0);
    own.createProducer(topic).send(own.createTextMessage("kept"));
    store.close();
    for (String text : numbers(3)) {
      own.createProducer(topic).send(own.createTextMessage(text), NON_PERSISTENT, 4, 0);
    }

    hasty.close();

    assertThat(factory.counters().get(Counter.LOST_MESSAGES)).isEqualTo(3);
    assertThat(factory.counters().get(Counter.LOSS_EVENTS)).isOne();
  }

  @Test
  void aMessageIsWrittenOnceForAllSubscriptions() throws Exception {
    List<MessageConsumer> consumers = new ArrayList<>();
    for (String name : numbers(20)) {
      consumers.add(connect("").createSession().createSharedDurableConsumer(topic, name));
      assertThat(consumers.get(consumers.size() - 1).receiveNoWait()).isNull();
    }
    String text = "x".repeat(3 << 20);

    publish(text);

    assertThat(Files.size(segments().get(0))).isLessThan(2L * text.length());
    for (MessageConsumer consumer : consumers) {
      assertThat(nextText(consumer)).hasSameSizeAs(text);
    }
  }

  @Test
  void noLocalLeavesOutItsOwnClientIdOnAnyConnection() throws Exception {
    try (Connection first = connect("clientId=a")) {
      first.createSession().createDurableSubscriber(topic, "s", null, true);
    }
    Session second = as("a");

    second.createProducer(topic).send(second.createTextMessage("own"));
    second.createProducer(topic).send(second.createTextMessage("own"), NON_PERSISTENT, 4, 0);
    publish("other");

    assertThat(drain(second.createDurableSubscriber(topic, "s", null, true)))
        .containsExactly("other");
  }

  @Test
  void anotherSelectorOrUnsubscribingStartsAfresh() throws Exception {
    Session client = as("a");
    client.createDurableSubscriber(topic, "s").close();
    publish("old");
    try (MessageConsumer changed = client.createDurableSubscriber(topic, "s", "TRUE", false)) {
      assertThat(drain(changed)).isEmpty();
      assertThatThrownBy(() -> client.unsubscribe("s")).hasMessageContaining("open consumer");
    }
    publish("old");

    client.unsubscribe("s");

    assertThatThrownBy(() -> client.unsubscribe("s"))
        .isInstanceOf(InvalidDestinationException.class);
    assertThat(drain(client.createDurableSubscriber(topic, "s", "TRUE", false))).isEmpty();
  }

  @Test
  void namesThatClashAreRefused() throws Exception {
    Session client = as("a");
    client.createDurableSubscriber(topic, "own");
    client.createSharedDurableConsumer(topic, "shared");

    assertThatThrownBy(() -> client.createDurableSubscriber(topic, "own"))
        .hasMessageContaining("open consumer");
    assertThatThrownBy(() -> client.createSharedDurableConsumer(topic, "own"))
        .hasMessageContaining("same name");
    assertThatThrownBy(() -> client.createSharedDurableConsumer(topic, "shared", "TRUE"))
        .hasMessageContaining("open consumer");
    assertThatThrownBy(() -> session.createDurableSubscriber(topic, "own"))
        .isInstanceOf(jakarta.jms.IllegalStateException.class)
        .hasMessageContaining("client id");
    assertThatThrownBy(() -> client.createSharedConsumer(topic, ""))
        .hasMessageContaining("1 to 255");
    assertThat(as("b").createDurableSubscriber(topic, "own")).isNotNull();
  }

  @Test
  void aSharedSubscriptionSplitsTheWorkAndEndsWithItsLastConsumer() throws Exception {
    MessageConsumer first = session.createSharedConsumer(topic, "s");
    MessageConsumer second = connect("").createSession().createSharedConsumer(topic, "s");
    publish("a", "b", "c");

    assertThat(nextText(first)).isEqualTo("a");
    first.close();
    assertThat(nextText(second)).isEqualTo("b");
    second.close();

    assertThat(drain(session.createSharedConsumer(topic, "s"))).isEmpty();
  }

  @Test
  void aSharedSubscriptionOutlivesARestartOfTheStore() throws Exception {
    MessageConsumer first = session.createSharedConsumer(topic, "s");
    MessageConsumer second = connect("").createSession().createSharedConsumer(topic, "s");
    publish("a", "b");
    restart();

    assertThat(nextText(first)).isEqualTo("a");
    first.close();

    assertThat(nextText(second)).isEqualTo("b");
  }

  @Test
  void nonPersistentTopicsAndTemporaryQueuesGoOnWithoutTheStore() throws Exception {
    MessageConsumer durable = session.createSharedDurableConsumer(topic, "s");
    MessageConsumer live = session.createConsumer(topic);
    MessageProducer publisher = session.createProducer(topic);
    publisher.setDeliveryMode(NON_PERSISTENT);
    publisher.send(session.createTextMessage("a"));
    TemporaryQueue temporary = session.createTemporaryQueue();
    store.close();

    publisher.send(session.createTextMessage("b"));
    session.createProducer(temporary).send(session.createTextMessage("t"));

    assertThat(drain(live)).containsExactly("a", "b");
    assertThat(nextText(session.createConsumer(temporary))).isEqualTo("t");
    restart();
    assertThat(List.of(nextText(durable), nextText(durable))).containsExactly("a", "b");
  }
}
