package io.fjm2.jms.message;

import jakarta.jms.JMSException;

/** What a received message needs of the session that delivered it. */
public interface Receipt {
  void acknowledge() throws JMSException;

  ObjectPolicy objectPolicy();
}
