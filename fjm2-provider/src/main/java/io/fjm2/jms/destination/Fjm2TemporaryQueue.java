package io.fjm2.jms.destination;

import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import org.jspecify.annotations.Nullable;

/** A queue in the memory of the connection that created it, and that ends with it. */
public final class Fjm2TemporaryQueue extends Fjm2Queue implements TemporaryQueue {
  private static final long serialVersionUID = 1;

  private final transient @Nullable TemporaryOwner owner;

  Fjm2TemporaryQueue(String address, @Nullable TemporaryOwner owner) {
    super(address);
    this.owner = owner;
  }

  public static Fjm2TemporaryQueue create(String uniqueName, TemporaryOwner owner) {
    return new Fjm2TemporaryQueue(TEMPORARY_QUEUE + uniqueName, owner);
  }

  @Override
  public boolean isTemporary() {
    return true;
  }

  @Override
  public void delete() throws JMSException {
    TemporaryOwner.deleteThrough(owner, this);
  }
}
