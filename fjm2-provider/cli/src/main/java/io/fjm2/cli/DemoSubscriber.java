package io.fjm2.cli;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * One of the demo's subscribers. It runs until its standard input ends, so it never outlives the
 * demo.
 */
@Command(name = DemoSubscriber.NAME, hidden = true)
final class DemoSubscriber implements Callable<Integer> {
  static final String NAME = "demo-subscriber";
  static final String ANSWERS = ".answers";

  @Mixin private final UrlOption url = new UrlOption();
  @Parameters private String topic = "";

  private long inOrder;
  private boolean broken;

  @Override
  public Integer call() throws JMSException, IOException {
    try (Connection connection = url.newFactory().createConnection()) {
      Session session = connection.createSession();
      MessageProducer answers = session.createProducer(session.createTopic(topic + ANSWERS));
      answers.setDeliveryMode(NON_PERSISTENT);
      session
          .createConsumer(session.createTopic(topic))
          .setMessageListener(message -> onMessage(message, session, answers));
      answer(session, answers);
      connection.start();
      System.in.transferTo(OutputStream.nullOutputStream());
    }
    return 0;
  }

  private void onMessage(Message message, Session session, MessageProducer answers) {
    try {
      if (message instanceof BytesMessage data) {
        broken |= data.readLong() != inOrder || data.getBodyLength() != Demo.MESSAGE_BYTES;
        inOrder += broken ? 0 : 1;
      } else {
        answer(session, answers);
      }
    } catch (JMSException e) {
      throw new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
    }
  }

  private void answer(Session session, MessageProducer answers) throws JMSException {
    BytesMessage answer = session.createBytesMessage();
    answer.writeLong(inOrder);
    answers.send(answer);
  }
}
