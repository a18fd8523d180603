import java.math.BigDecimal;
import javax.jms.BytesMessage;
import javax.jms.MapMessage;
import javax.jms.Message;
import javax.jms.ObjectMessage;
import javax.jms.Session;
import javax.jms.StreamMessage;
import javax.jms.TextMessage;
import javax.jms.Topic;
import javax.jms.TopicConnection;
import javax.jms.TopicConnectionFactory;
import javax.jms.TopicPublisher;
import javax.jms.TopicSession;
import javax.jms.TopicSubscriber;
import javax.naming.Context;
import javax.naming.InitialContext;

/** A JMS 1.1 program that names no provider. It sends one of each body, and prints what it gets. */
public class Exchange {
  public static void main(String[] args) throws Exception {
    Context jndi = new InitialContext();
    TopicConnection connection =
        ((TopicConnectionFactory) jndi.lookup("TopicConnectionFactory")).createTopicConnection();
    TopicSession session = connection.createTopicSession(false, Session.AUTO_ACKNOWLEDGE);
    Topic topic = (Topic) jndi.lookup("dynamicTopics/exchange");
    TopicSubscriber subscriber = session.createSubscriber(topic, "sender IS NOT NULL", true);
    connection.start();
    System.out.println("ready");
    System.in.read();

    BytesMessage bytes = session.createBytesMessage();
    bytes.writeUTF("bytes");
    MapMessage map = session.createMapMessage();
    map.setInt("map", 1);
    StreamMessage stream = session.createStreamMessage();
    stream.writeDouble(2.5);
    Message[] messages = {
      session.createTextMessage("text"),
      bytes,
      map,
      stream,
      session.createObjectMessage(new BigDecimal("3.00")),
      session.createMessage()
    };
    TopicPublisher publisher = session.createPublisher(topic);
    for (Message message : messages) {
      message.setStringProperty("sender", Message.class.getPackage().getName());
      publisher.publish(message);
    }
    for (int i = 0; i < messages.length; i++) {
      Message message = subscriber.receive(20000);
      System.out.println(message.getStringProperty("sender") + " " + body(message));
    }
    connection.close();
  }

  private static Object body(Message message) throws Exception {
    if (message instanceof TextMessage) {
      return ((TextMessage) message).getText();
    } else if (message instanceof BytesMessage) {
      return ((BytesMessage) message).readUTF();
    } else if (message instanceof MapMessage) {
      return ((MapMessage) message).getInt("map");
    } else if (message instanceof StreamMessage) {
      return ((StreamMessage) message).readDouble();
    } else if (message instanceof ObjectMessage) {
      return ((ObjectMessage) message).getObject();
    }
    return "none";
  }
}
