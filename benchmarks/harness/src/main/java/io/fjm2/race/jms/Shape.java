package io.fjm2.race.jms;

import io.fjm2.race.Client;
import io.fjm2.race.Faults;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.nio.charset.StandardCharsets;

/** The kinds of message that carry a body. The consumer reads back all that the producer set. */
enum Shape {
  BYTES {
    @Override
    Message wrap(Session session, byte[] body) throws JMSException {
      BytesMessage message = session.createBytesMessage();
      message.writeBytes(body);
      return message;
    }

    @Override
    void unwrap(Message message, byte[] scratch, Client.Receiver receiver) throws JMSException {
      receiver.receive(scratch, 0, ((BytesMessage) message).readBytes(scratch));
    }
  },

  TEXT {
    @Override
    Message wrap(Session session, byte[] body) throws JMSException {
      return session.createTextMessage(new String(body, StandardCharsets.ISO_8859_1));
    }

    @Override
    void unwrap(Message message, byte[] scratch, Client.Receiver receiver) throws JMSException {
      byte[] body = ((TextMessage) message).getText().getBytes(StandardCharsets.ISO_8859_1);
      receiver.receive(body, 0, body.length);
    }
  },

  MAP {
    @Override
    Message wrap(Session session, byte[] body) throws JMSException {
      MapMessage message = session.createMapMessage();
      message.setString("symbol", SYMBOL);
      message.setDouble("price", PRICE);
      message.setInt("quantity", QUANTITY);
      message.setBytes("body", body.clone()); // a provider may keep the array that it is given
      return message;
    }

    @Override
    void unwrap(Message message, byte[] scratch, Client.Receiver receiver) throws JMSException {
      MapMessage map = (MapMessage) message;
      if (!SYMBOL.equals(map.getString("symbol"))
          || map.getDouble("price") != PRICE
          || map.getInt("quantity") != QUANTITY) {
        Faults.record("a map entry was damaged");
      }
      byte[] body = map.getBytes("body");
      receiver.receive(body, 0, body.length);
    }
  },

  PROPERTIES {
    @Override
    Message wrap(Session session, byte[] body) throws JMSException {
      Message message = BYTES.wrap(session, body);
      message.setStringProperty("symbol", SYMBOL);
      message.setDoubleProperty("price", PRICE);
      message.setIntProperty("quantity", QUANTITY);
      message.setLongProperty("account", ACCOUNT);
      message.setBooleanProperty("firm", true);
      return message;
    }

    @Override
    void unwrap(Message message, byte[] scratch, Client.Receiver receiver) throws JMSException {
      if (!SYMBOL.equals(message.getStringProperty("symbol"))
          || message.getDoubleProperty("price") != PRICE
          || message.getIntProperty("quantity") != QUANTITY
          || message.getLongProperty("account") != ACCOUNT
          || !message.getBooleanProperty("firm")) {
        Faults.record("a property was damaged");
      }
      BYTES.unwrap(message, scratch, receiver);
    }
  };

  private static final String SYMBOL = "EUR/USD";
  private static final double PRICE = 1.125;
  private static final int QUANTITY = 500;
  private static final long ACCOUNT = 9_876_543_210L;

  abstract Message wrap(Session session, byte[] body) throws JMSException;

  /** The scratch array is longer than a right body, so that a longer one shows. */
  abstract void unwrap(Message message, byte[] scratch, Client.Receiver receiver)
      throws JMSException;
}
