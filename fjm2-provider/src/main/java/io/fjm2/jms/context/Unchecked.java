package io.fjm2.jms.context;

import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.MessageNotWriteableRuntimeException;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the classic API's exceptions into their unchecked twins. */
final class Unchecked {
  interface Call<T> {
    T call() throws JMSException;
  }

  interface NullableCall<T> {
    @Nullable T call() throws JMSException;
  }

  interface Action {
    void run() throws JMSException;
  }

  private Unchecked() {}

  static <T> T get(Call<T> call) {
    return Objects.requireNonNull(getNullable(call::call));
  }

  static <T> @Nullable T getNullable(NullableCall<T> call) {
    try {
      return call.call();
    } catch (JMSException e) {
      throw twinOf(e);
    }
  }

  static void run(Action action) {
    try {
      action.run();
    } catch (JMSException e) {
      throw twinOf(e);
    }
  }

  static JMSRuntimeException twinOf(JMSException e) {
    String text = e.getMessage();
    String code = e.getErrorCode();
    return switch (e) {
      case jakarta.jms.IllegalStateException _ -> new IllegalStateRuntimeException(text, code, e);
      case InvalidClientIDException _ -> new InvalidClientIDRuntimeException(text, code, e);
      case InvalidDestinationException _ -> new InvalidDestinationRuntimeException(text, code, e);
      case InvalidSelectorException _ -> new InvalidSelectorRuntimeException(text, code, e);
      case MessageFormatException _ -> new MessageFormatRuntimeException(text, code, e);
      case MessageNotWriteableException _ -> new MessageNotWriteableRuntimeException(text, code, e);
      case ResourceAllocationException _ -> new ResourceAllocationRuntimeException(text, code, e);
      case TransactionRolledBackException _ ->
          new TransactionRolledBackRuntimeException(text, code, e);
      default -> new JMSRuntimeException(text, code, e);
    };
  }
}
