package io.fjm2.jms.client;

import io.fjm2.jms.Errors;
import jakarta.jms.JMSException;

/** Which of the JMS APIs made a connection or session, since each refuses the other's methods. */
public enum Domain {
  ANY,
  TOPICS,
  QUEUES;

  /** JMS 9.2. */
  void require(Domain needed) throws JMSException {
    if (this != ANY && this != needed) {
      throw Errors.illegalState(
          "A "
              + (this == TOPICS ? "TopicSession has no queue" : "QueueSession has no topic")
              + " methods: use Connection.createSession, whose sessions have both.");
    }
  }
}
