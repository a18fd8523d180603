package io.fjm2.frameworks;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.testing.Urls;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.List;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.jms.JmsConsumer;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.springframework.jms.listener.DefaultMessageListenerContainer;

class CamelBridgeTest {
  private final ConnectionFactory activeMq =
      new ActiveMQConnectionFactory("vm://bridge?broker.persistent=false&broker.useJmx=false");

  @Test
  void aRouteBridgesActiveMqAndFjm2BothWays() throws Exception {
    try (Fjm2ConnectionFactory fjm2 = new Fjm2ConnectionFactory(Urls.localhost());
        Connection ours = fjm2.createConnection();
        Connection theirs = activeMq.createConnection();
        CamelContext camel = new DefaultCamelContext()) {
      camel.addComponent("fjm2", JmsComponent.jmsComponentAutoAcknowledge(fjm2));
      camel.addComponent("activemq", JmsComponent.jmsComponentAutoAcknowledge(activeMq));
      RouteBuilder.addRoutes(
          camel,
          routes -> {
            routes.from("activemq:queue:orders").to("fjm2:topic:orders");
            routes.from("fjm2:topic:prices").to("activemq:queue:prices");
          });
      ours.start();
      theirs.start();
      Session here = ours.createSession();
      Session there = theirs.createSession(false, AUTO_ACKNOWLEDGE);
      MessageConsumer orders = here.createConsumer(here.createTopic("orders"));
      MessageConsumer prices = there.createConsumer(there.createQueue("prices"));
      camel.start();
      for (Route route : camel.getRoutes()) {
        var container = ((JmsConsumer) route.getConsumer()).getListenerContainer();
        await().until(((DefaultMessageListenerContainer) container)::isRegisteredWithDestination);
      }

      crosses(there, there.createQueue("orders"), orders);
      crosses(here, here.createTopic("prices"), prices);
    }
  }

  private static void crosses(Session session, Destination from, MessageConsumer to)
      throws JMSException {
    MessageProducer producer = session.createProducer(from);
    Message text = session.createTextMessage("grüße");
    text.setJMSCorrelationID("c-1");
    text.setLongProperty("amount", 7);
    MapMessage map = session.createMapMessage();
    map.setDouble("price", 1.5);
    BytesMessage bytes = session.createBytesMessage();
    bytes.writeInt(42);
    for (Message message : List.of(text, map, bytes)) {
      producer.send(message);
    }

    TextMessage first = (TextMessage) to.receive(10_000);
    assertThat(first.getText()).isEqualTo("grüße");
    assertThat(first.getJMSCorrelationID()).isEqualTo("c-1");
    assertThat(first.getObjectProperty("amount")).isEqualTo(7L);
    assertThat(((MapMessage) to.receive(10_000)).getDouble("price")).isEqualTo(1.5);
    assertThat(((BytesMessage) to.receive(10_000)).readInt()).isEqualTo(42);
  }
}
