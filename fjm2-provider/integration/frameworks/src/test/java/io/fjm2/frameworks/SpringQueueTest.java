package io.fjm2.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.testing.Urls;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

class SpringQueueTest {
  private static final List<Integer> NUMBERS = IntStream.range(0, 300).boxed().toList();

  /** With no cache, every send and every poll has a connection of its own. */
  @ParameterizedTest
  @ValueSource(
      ints = {
        DefaultMessageListenerContainer.CACHE_NONE,
        DefaultMessageListenerContainer.CACHE_CONSUMER
      })
  void aTransactedContainerRelaysEachMessageOnceThoughItsListenerFails(
      int cacheLevel, @TempDir Path folder) throws Exception {
    try (Fjm2ConnectionFactory factory =
        new Fjm2ConnectionFactory(Urls.vm() + "?storeDir=" + folder)) {
      JmsTemplate template = new JmsTemplate(factory);
      template.setReceiveTimeout(10_000);
      NUMBERS.forEach(number -> template.convertAndSend("in", number));
      DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();
      container.setConnectionFactory(factory);
      container.setDestinationName("in");
      container.setCacheLevel(cacheLevel);
      container.setSessionTransacted(true);
      container.setConcurrentConsumers(3);
      container.setReceiveTimeout(100);
      container.setErrorHandler(expected -> {});
      container.setMessageListener(
          (SessionAwareMessageListener<Message>)
              (message, session) -> {
                boolean firstTry = !message.getJMSRedelivered();
                session.createProducer(session.createQueue("out")).send(message);
                if (firstTry) {
                  throw new IllegalStateException("the first try fails");
                }
              });
      container.initialize();
      container.start();

      List<Object> relayed =
          NUMBERS.stream().map(unused -> template.receiveAndConvert("out")).toList();

      container.shutdown();
      assertThat(relayed).containsExactlyInAnyOrderElementsOf(NUMBERS);
      template.setReceiveTimeout(JmsTemplate.RECEIVE_TIMEOUT_NO_WAIT);
      assertThat(template.receive("out")).isNull();
    }
  }
}
