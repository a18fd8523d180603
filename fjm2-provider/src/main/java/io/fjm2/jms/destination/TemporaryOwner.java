package io.fjm2.jms.destination;

import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** The connection that created a temporary destination. */
public interface TemporaryOwner {
  void delete(Fjm2Destination destination) throws JMSException;

  /** Deletes a destination through its owner, which only the creator's own object knows. */
  static void deleteThrough(@Nullable TemporaryOwner owner, Fjm2Destination destination)
      throws JMSException {
    if (owner == null) {
      throw new InvalidDestinationException(
          "Only its creator can delete a temporary destination, by the object that it was given.");
    }
    owner.delete(destination);
  }
}
