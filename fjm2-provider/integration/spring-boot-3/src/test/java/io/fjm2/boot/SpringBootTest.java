package io.fjm2.boot;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.Fjm2ConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Message;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.messaging.handler.annotation.Header;

/** An application whose only mention of FJM2 is one bean. */
class SpringBootTest {
  private static ConfigurableApplicationContext context;
  private static JmsTemplate template;
  private static BlockingQueue<String> heard;

  @SpringBootConfiguration
  @EnableAutoConfiguration
  static class Application {
    @Bean
    ConnectionFactory connectionFactory() {
      return new Fjm2ConnectionFactory(
          "fjm2://localhost:" + ThreadLocalRandom.current().nextInt(20_000, 30_000));
    }

    @Bean
    Listeners listeners() {
      return new Listeners();
    }
  }

  static class Listeners {
    final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    @Autowired JmsTemplate template;

    @JmsListener(destination = "prices.*", selector = "region = 'eu'")
    void onPrice(String text) {
      heard.add(text);
    }

    @JmsListener(destination = "questions")
    String onQuestion(String text) {
      return "re: " + text;
    }

    /** The template joins the listener's transaction. */
    @JmsListener(destination = "orders")
    void onOrder(String text, @Header("JMSXDeliveryCount") int attempt) {
      template.convertAndSend("invoices", text + ", attempt " + attempt);
      if (attempt < 3) {
        throw new IllegalArgumentException("this listener fails on purpose");
      }
    }

    @JmsListener(destination = "invoices")
    void onInvoice(String text) {
      heard.add(text);
    }
  }

  @BeforeAll
  static void start() {
    context =
        SpringApplication.run(
            Application.class,
            "--spring.jms.pub-sub-domain=true",
            "--spring.jms.listener.session.transacted=true",
            "--spring.jms.template.receive-timeout=10s");
    template = context.getBean(JmsTemplate.class);
    heard = context.getBean(Listeners.class).heard;
    await()
        .until(() ->
            context.getBean(JmsListenerEndpointRegistry.class).getListenerContainers().stream()
                .allMatch(container ->
                    ((DefaultMessageListenerContainer) container).isRegisteredWithDestination()));
  }

  @AfterAll
  static void stopLeavingNoThread() {
    context.close();
    await()
        .untilAsserted(() ->
            assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("fjm2")));
  }

  @Test
  void aListenerGetsWhatItSelectsOfABareTemplatesSendsInOrder() throws Exception {
    for (int i = 0; i < 1000; i++) {
      String region = i % 2 == 0 ? "eu" : "us";
      template.convertAndSend(
          "prices.usd",
          "price " + i,
          message -> {
            message.setStringProperty("region", region);
            return message;
          });
    }

    for (int i = 0; i < 1000; i += 2) {
      assertThat(heard.poll(10, SECONDS)).isEqualTo("price " + i);
    }
  }

  @Test
  void aListenersResultIsTheReply() throws Exception {
    Message reply =
        template.sendAndReceive("questions", session -> session.createTextMessage("ping"));

    assertThat(reply.getBody(String.class)).isEqualTo("re: ping");
  }

  @Test
  void aTransactedListenerIsRetriedAndOnlyItsLastSendCounts() throws Exception {
    template.convertAndSend("orders", "order 1");

    assertThat(heard.poll(10, SECONDS)).isEqualTo("order 1, attempt 3");
  }
}
