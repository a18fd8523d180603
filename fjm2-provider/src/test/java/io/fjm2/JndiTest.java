package io.fjm2;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.testing.Urls;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.StringReader;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import javax.naming.CompositeName;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NameClassPair;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.OperationNotSupportedException;
import javax.naming.Referenceable;
import javax.naming.spi.NamingManager;
import org.junit.jupiter.api.Test;

class JndiTest {
  private static Context context(String settings) throws Exception {
    Properties environment = new Properties();
    environment.load(new StringReader(settings));
    environment.put(Context.INITIAL_CONTEXT_FACTORY, "io.fjm2.jndi.Fjm2InitialContextFactory");
    return new InitialContext(environment);
  }

  @Test
  void aClassicProgramFindsItsFactoryAndTopic() throws Exception {
    Context context =
        context(
            "java.naming.provider.url = " + Urls.vm() + "  \r\n\r\ntopic.prices = prices.usd \r\n");
    TopicConnectionFactory factory =
        (TopicConnectionFactory) context.lookup("TopicConnectionFactory");
    try (TopicConnection connection = factory.createTopicConnection()) {
      TopicSession session = connection.createTopicSession(false, AUTO_ACKNOWLEDGE);
      TopicSubscriber subscriber =
          session.createSubscriber((Topic) context.lookup("dynamicTopics/prices.usd"));
      connection.start();

      session
          .createPublisher((Topic) context.lookup("prices"))
          .publish(session.createTextMessage("hello"));

      assertThat(JmsFixture.nextText(subscriber)).isEqualTo("hello");
    }
  }

  @Test
  void namesFollowTheUsualConventions() throws Exception {
    Context context =
        context(
            "connectionFactory.jms/other=fjm2://vm\nqueue.jms/orders=ORDERS\nconnectionFactoryNames=a, b");

    for (String name : List.of("ConnectionFactory", "QueueConnectionFactory", "a", "b")) {
      assertThat(((Fjm2ConnectionFactory) context.lookup(name)).getUrl())
          .isEqualTo("fjm2://localhost");
    }
    assertThat(((Fjm2ConnectionFactory) context.lookup("jms/other")).getUrl())
        .isEqualTo("fjm2://vm");
    assertThat(((Context) context.lookup("jms")).lookup("orders"))
        .isEqualTo(context.lookup(new CompositeName("dynamicQueues/ORDERS")));
    assertThat(((Topic) context.lookup("dynamicTopics/a/b")).getTopicName()).isEqualTo("a/b");
    assertThat(Collections.list(context.list("jms")))
        .map(NameClassPair::getName)
        .containsExactly("orders", "other");
  }

  @Test
  void mistakesNameTheirRemedy() throws Exception {
    Context context = context("");

    assertThatThrownBy(() -> context.lookup("prices"))
        .isInstanceOf(NameNotFoundException.class)
        .hasMessageContaining("topic.prices=");
    assertThatThrownBy(() -> context.bind("x", "y"))
        .isInstanceOf(OperationNotSupportedException.class);
    assertThatThrownBy(() -> context("topic.x="))
        .isInstanceOf(NamingException.class)
        .hasMessageContaining("empty");
  }

  @Test
  void factoriesAndDestinationsCanBeStoredAsReferencesOrBytes() throws Exception {
    Context context = context("java.naming.provider.url=" + Urls.vm());
    for (String name : List.of("ConnectionFactory", "dynamicTopics/t", "dynamicQueues/q")) {
      Object original = context.lookup(name);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new ObjectOutputStream(bytes).writeObject(original);

      for (Object copy :
          List.of(
              NamingManager.getObjectInstance(
                  ((Referenceable) original).getReference(), null, null, null),
              new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())) {
        assertThat(copy).hasSameClassAs(original).hasToString(original.toString());
        if (copy instanceof Fjm2ConnectionFactory factory) {
          factory.createConnection();
          factory.close();
        }
      }
    }
  }
}
