package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import jakarta.jms.CompletionListener;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimplifiedApiTest extends JmsFixture {
  static CompletionListener onCompletion(Handler handler) {
    return new CompletionListener() {
      @Override
      public void onCompletion(Message message) {
        listener(handler).onMessage(message);
      }

      @Override
      public void onException(Message message, Exception failure) {
        throw new AssertionError(failure);
      }
    };
  }

  @Test
  void aContextSendsAndReceivesBodiesWithoutBeingStarted() {
    JMSContext context = factory.createContext();
    JMSConsumer consumer = context.createConsumer(topic);

    context
        .createProducer()
        .send(topic, "text")
        .send(topic, new byte[] {1})
        .send(topic, Map.<String, Object>of("n", 2))
        .send(topic, 3L);

    assertThat(consumer.receiveBody(String.class)).isEqualTo("text");
    assertThat(consumer.receiveBody(byte[].class, PATIENCE_MS)).containsExactly(1);
    assertThat((Object) consumer.receiveBodyNoWait(Map.class)).isEqualTo(Map.of("n", 2));
    assertThat(consumer.receiveBody(Long.class)).isEqualTo(3);
    assertThat(consumer.receiveBodyNoWait(Object.class)).isNull();
  }

  /** JMS lets any thread close a context, also while its first use is making its session. */
  @Test
  void aCloseThatCrossesAContextsFirstUseLeavesNoConsumerOpen() throws Exception {
    JMSContext sharer = factory.createContext();
    for (int round = 0; round < 2000; round++) {
      JMSContext context = sharer.createContext(JMSContext.AUTO_ACKNOWLEDGE);
      AtomicBoolean running = new AtomicBoolean();
      FutureTask<JMSConsumer> firstUse =
          new FutureTask<>(() -> {
            running.set(true);
            return context.createConsumer(topic);
          });
      new Thread(firstUse).start();
      while (!running.get()) {
        Thread.yield();
      }
      context.close();

      assertThat(catchThrowable(() -> firstUse.get().receiveNoWait()))
          .as("round %d", round)
          .hasStackTraceContaining(IllegalStateRuntimeException.class.getName());
    }
  }

  @Test
  void aProducersSettingsOverrideTheMessages() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Message message = session.createMessage();
    message.setIntProperty("p", 1);
    message.setJMSType("kept");

    factory
        .createContext()
        .createProducer()
        .setProperty("p", 2)
        .setJMSCorrelationIDAsBytes(new byte[] {-1, 0})
        .setPriority(8)
        .send(topic, message);

    Message received = next(consumer);
    assertThat(received.getIntProperty("p")).isEqualTo(2);
    assertThat(received.getJMSType()).isEqualTo("kept");
    assertThat(received.getJMSCorrelationIDAsBytes()).containsExactly(-1, 0);
    assertThat(received.getJMSPriority()).isEqualTo(8);
  }

  @Test
  void aBodyOfTheWrongTypeStaysFirstInLineUnlessTheClientAcknowledges() throws Exception {
    JMSConsumer automatic = factory.createContext().createConsumer(topic);
    JMSConsumer client = factory.createContext(CLIENT_ACKNOWLEDGE).createConsumer(topic);
    send("a", "b");

    for (JMSConsumer consumer : List.of(automatic, client)) {
      assertThatThrownBy(() -> consumer.receiveBody(byte[].class))
          .isInstanceOf(MessageFormatRuntimeException.class);
    }

    Message again = automatic.receive();
    assertThat(again.getBody(String.class)).isEqualTo("a");
    assertThat(again.getJMSRedelivered()).isFalse();
    assertThat(client.receiveBody(String.class)).isEqualTo("b");
  }

  @Test
  void contextsShareAConnectionUntilTheLastCloses() {
    JMSContext first = factory.createContext();
    first.setClientID("shared");
    JMSContext second = first.createContext(SESSION_TRANSACTED);
    first.close();
    first.close();

    assertThatThrownBy(first::createProducer).isInstanceOf(IllegalStateRuntimeException.class);
    assertThatThrownBy(() -> factory.createContext().setClientID("shared"))
        .isInstanceOf(InvalidClientIDRuntimeException.class);
    second.close();
    factory.createContext().setClientID("shared");
  }

  @Test
  void completionsComeInOrderOnAnotherThreadAndACloseWaitsForThem() throws Exception {
    List<Integer> completed = new ArrayList<>();
    Thread sending = Thread.currentThread();
    CompletionListener listener =
        onCompletion(message ->
            completed.add(Thread.currentThread() == sending ? -1 : message.getIntProperty("n")));

    for (int i = 0; i < 100_000; i++) {
      Message message = session.createMessage();
      message.setIntProperty("n", i);
      producer.send(message, i % 2 == 0 ? PERSISTENT : NON_PERSISTENT, i % 10, 0, listener);
    }
    producer.close();

    assertThat(completed).isEqualTo(IntStream.range(0, 100_000).boxed().toList());
  }

  @Test
  void aCompletionListenerMayNotCloseOrCommitWhatWaitsForIt() throws Exception {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageProducer sender = transacted.createProducer(topic);
    List<AutoCloseable> calls =
        List.of(sender, transacted, connection, transacted::commit, transacted::rollback);
    BlockingQueue<Exception> refusals = new LinkedBlockingQueue<>();

    sender.send(
        session.createMessage(),
        onCompletion(message -> {
          for (AutoCloseable call : calls) {
            try {
              call.close();
            } catch (jakarta.jms.IllegalStateException e) {
              refusals.add(e);
            }
          }
        }));
    transacted.commit();

    assertThat(refusals).hasSameSizeAs(calls);
  }

  @Test
  void aStuckCompletionListenerHoldsTheSenderBack() throws Exception {
    MessageProducer sender = connect("sendTimeout=50ms").createSession().createProducer(topic);
    CountDownLatch release = new CountDownLatch(1);
    CompletionListener stuck = onCompletion(message -> release.await());
    Message message = session.createMessage();

    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 100_000; i++) {
                sender.send(message, stuck);
              }
            })
        .isInstanceOf(ResourceAllocationException.class)
        .hasMessageContaining("CompletionListener");
    release.countDown();
  }

  @Test
  void aProducersPropertyNamesAreAView() {
    JMSProducer sender = factory.createContext().createProducer();
    Set<String> names = sender.getPropertyNames();

    sender.setProperty("a", 1);

    assertThat(names).containsExactly("a");
  }
}
