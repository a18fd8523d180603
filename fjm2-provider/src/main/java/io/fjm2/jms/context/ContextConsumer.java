package io.fjm2.jms.context;

import io.fjm2.jms.client.Fjm2Consumer;
import jakarta.jms.JMSConsumer;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/** A consumer with unchecked exceptions. */
final class ContextConsumer implements JMSConsumer {
  private final Fjm2Consumer consumer;

  ContextConsumer(Fjm2Consumer consumer) {
    this.consumer = consumer;
  }

  @Override
  public @Nullable String getMessageSelector() {
    return Unchecked.getNullable(consumer::getMessageSelector);
  }

  @Override
  public @Nullable MessageListener getMessageListener() {
    return Unchecked.getNullable(consumer::getMessageListener);
  }

  @Override
  public void setMessageListener(@Nullable MessageListener listener) {
    Unchecked.run(() -> consumer.setMessageListener(listener));
  }

  @Override
  public @Nullable Message receive() {
    return receive(0);
  }

  @Override
  public @Nullable Message receive(long timeoutMs) {
    return Unchecked.getNullable(() -> consumer.receive(timeoutMs));
  }

  @Override
  public @Nullable Message receiveNoWait() {
    return Unchecked.getNullable(consumer::receiveNoWait);
  }

  @Override
  public <T> @Nullable T receiveBody(Class<T> type) {
    return receiveBody(type, 0);
  }

  @Override
  public <T> @Nullable T receiveBody(Class<T> type, long timeoutMs) {
    return Unchecked.getNullable(() -> consumer.receiveBody(type, Fjm2Consumer.toNanos(timeoutMs)));
  }

  @Override
  public <T> @Nullable T receiveBodyNoWait(Class<T> type) {
    return Unchecked.getNullable(() -> consumer.receiveBody(type, 0));
  }

  @Override
  public void close() {
    consumer.close();
  }
}
