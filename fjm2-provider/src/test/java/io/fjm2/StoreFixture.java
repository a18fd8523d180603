package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.Bus;
import io.fjm2.store.Store;
import io.fjm2.store.journal.Disk;
import io.fjm2.testing.Urls;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A durable domain whose store the test can stop and start, with a queue and a producer to it. */
abstract class StoreFixture extends JmsFixture {
  @TempDir Path folder;
  Store store;
  Queue queue;

  @Override
  String newUrl() {
    return Urls.vm() + "?durable=true";
  }

  @BeforeEach
  final void openQueue() throws Exception {
    start("", new Disk());
    queue = session.createQueue("orders");
    producer = session.createProducer(queue);
  }

  @AfterEach
  final void stopStore() throws JMSException {
    try {
      closeFactories();
    } finally {
      store.close();
      Bus.closeIdleNodes();
    }
  }

  final void start(String options, Disk disk) throws IOException {
    store = Store.start(Fjm2Url.parse(Urls.onAnotherNode(url) + "&" + options), folder, disk);
  }

  final void restart() throws IOException {
    restart("", new Disk());
  }

  final void restart(String options, Disk disk) throws IOException {
    store.close();
    start(options, disk);
  }

  final void publish(String... texts) throws JMSException {
    for (String text : texts) {
      session.createProducer(topic).send(session.createTextMessage(text));
    }
  }

  /** Takes all that a queue has now. */
  final List<String> drain(Queue from) throws JMSException {
    try (MessageConsumer consumer = session.createConsumer(from)) {
      return drain(consumer);
    }
  }

  final List<String> browse(String selector) throws JMSException {
    List<String> texts = new ArrayList<>();
    for (Enumeration<?> all = session.createBrowser(queue, selector).getEnumeration();
        all.hasMoreElements(); ) {
      texts.add(((Message) all.nextElement()).getBody(String.class));
    }
    return texts;
  }

  final List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".journal")).sorted().toList();
    }
  }

  static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** Returns a message's text and delivery count, as in {@code a#2}. */
  static String counted(Message message) throws JMSException {
    int count = message.getIntProperty("JMSXDeliveryCount");
    assertThat(message.getJMSRedelivered()).isEqualTo(count > 1);
    return message.getBody(String.class) + "#" + count;
  }
}
