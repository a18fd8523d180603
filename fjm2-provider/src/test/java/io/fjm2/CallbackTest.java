package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TransactionRolledBackException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Listeners that throw, are interrupted or wait for each other, and closes that cross them. */
class CallbackTest extends StoreFixture {
  private final BlockingQueue<Object> seen = new LinkedBlockingQueue<>();

  /** Throws what the handler throws, checked or not, as other languages on the JVM do. */
  private static CompletionListener completion(Handler handler) {
    return new CompletionListener() {
      @Override
      public void onCompletion(Message message) {
        CallbackTest.<RuntimeException>call(handler, message);
      }

      @Override
      public void onException(Message message, Exception failure) {
        throw new AssertionError(failure);
      }
    };
  }

  @SuppressWarnings("unchecked")
  private static <E extends Exception> void call(Handler handler, Message message) throws E {
    try {
      handler.onMessage(message);
    } catch (Exception e) {
      throw (E) e;
    }
  }

  @Test
  void anInterruptThatAListenerLeavesDoesNotReachItsNextCall() throws Exception {
    Connection stopped = factory.createConnection();
    stopped
        .createSession()
        .createConsumer(topic)
        .setMessageListener(message -> {
          seen.add(Thread.currentThread().isInterrupted());
          Thread.currentThread().interrupt();
        });
    publish("a", "b");
    stopped.start();

    assertThat(List.of(take(seen), take(seen))).containsOnly(false);
  }

  @Test
  void aCheckedExceptionFromACompletionListenerEndsNothing() throws Exception {
    producer.send(
        session.createMessage(),
        completion(message -> {
          throw new JMSException("from the callback");
        }));
    producer.send(session.createTextMessage("next"), completion(seen::add));

    assertThat(((Message) take(seen)).getBody(String.class)).isEqualTo("next");
  }

  @Test
  void aCompletionListenerMayCloseTheConsumerWhoseListenerAwaitsIt() throws Exception {
    Session work = connection.createSession(Session.SESSION_TRANSACTED);
    MessageConsumer consumer = work.createConsumer(topic);
    MessageProducer out = work.createProducer(queue);
    consumer.setMessageListener(
        listener(message -> {
          out.send(message, completion(sent -> consumer.close()));
          work.commit();
          seen.add("committed");
        }));
    publish("a");

    assertThat(take(seen)).isEqualTo("committed");
    assertThat(drain(queue)).containsExactly("a");
  }

  @Test
  void aStopReleasesAListenerThatWaitsForAnotherOfItsConnection() throws Exception {
    Connection tight = connect("maxBacklog=64KiB");
    Topic onward = session.createTopic("onward");
    CountDownLatch stopping = new CountDownLatch(1);
    tight
        .createSession()
        .createConsumer(onward)
        .setMessageListener(listener(m -> stopping.await()));
    Session first = tight.createSession();
    MessageProducer forward = first.createProducer(onward);
    forward.setDeliveryMode(NON_PERSISTENT);
    AtomicReference<Thread> sending = new AtomicReference<>();
    first
        .createConsumer(topic)
        .setMessageListener(
            listener(message -> {
              sending.set(Thread.currentThread());
              for (int i = 0; i < 100; i++) {
                forward.send(first.createTextMessage("x".repeat(1000)));
              }
              seen.add("sent");
            }));
    publish("go");
    await().until(() -> sending.get() != null && sending.get().getState() != Thread.State.RUNNABLE);

    Future<?> stop = blockedIn(() -> call(tight::stop));
    stopping.countDown();

    stop.get(PATIENCE_MS, MILLISECONDS);
    assertThat(seen).containsExactly("sent");
  }

  @RepeatedTest(10)
  void aCloseThatCrossesACommitLeavesAllOfItOrNone() throws Exception {
    Queue output = session.createQueue("output");
    send("a");
    Session work = connection.createSession(Session.SESSION_TRANSACTED);
    CountDownLatch release = new CountDownLatch(1);
    work.createProducer(output)
        .send(next(work.createConsumer(queue)), completion(message -> release.await()));
    Future<?> close = blockedIn(() -> call(work::close));
    Future<?> commit = blockedIn(() -> call(work::commit));

    release.countDown();
    close.get();
    boolean committed = true;
    try {
      commit.get();
    } catch (ExecutionException refused) {
      committed = false;
    }

    assertThat(nextText(session.createConsumer(committed ? output : queue))).isEqualTo("a");
    assertThat(drain(committed ? queue : output)).isEmpty();
  }

  /** The interrupt bites only if making the link to the store has to wait, as it mostly does. */
  @RepeatedTest(5)
  void anInterruptedFirstCommitLeavesAllOfItOrNone() throws Exception {
    Session work = connect("").createSession(Session.SESSION_TRANSACTED);
    MessageConsumer consumer = work.createConsumer(topic);
    publish("a");
    work.createProducer(queue).send(next(consumer));

    Thread.currentThread().interrupt();
    Throwable failure = catchThrowable(work::commit);

    assertThat(Thread.interrupted()).isTrue();
    if (failure == null) {
      assertThat(drain(queue)).containsExactly("a");
      assertThat(consumer.receiveNoWait()).isNull();
    } else {
      assertThat(failure).isInstanceOf(TransactionRolledBackException.class);
      assertThat(counted(next(consumer))).isEqualTo("a#2");
      assertThat(drain(queue)).isEmpty();
    }
  }

  @Test
  void aListenerThatCannotCloseItsFactoryLeavesTheStoreRunning(@TempDir Path own) throws Exception {
    store.close();
    Fjm2ConnectionFactory embedding = factory("storeDir=" + own);
    Connection open = embedding.createConnection();
    open.createSession()
        .createConsumer(topic)
        .setMessageListener(message -> seen.add(catchThrowable(embedding::close)));
    open.start();
    Session sending = open.createSession();
    sending.createProducer(topic).send(sending.createMessage(), NON_PERSISTENT, 4, 0);
    assertThat(take(seen)).isInstanceOf(jakarta.jms.IllegalStateException.class);

    sending.createProducer(queue).send(sending.createTextMessage("kept"));

    assertThat(nextText(sending.createConsumer(queue))).isEqualTo("kept");
    embedding.close();
  }

  private interface Action {
    void run() throws JMSException;
  }

  private static Object call(Action action) throws JMSException {
    action.run();
    return action;
  }
}
