package io.fjm2.jms.destination;

import jakarta.jms.JMSException;
import jakarta.jms.TemporaryTopic;
import org.jspecify.annotations.Nullable;

/** A topic that ends with the connection that created it. */
public final class Fjm2TemporaryTopic extends Fjm2Topic implements TemporaryTopic {
  private static final long serialVersionUID = 1;

  private final transient @Nullable TemporaryOwner owner;

  Fjm2TemporaryTopic(String address, @Nullable TemporaryOwner owner) {
    super(address);
    this.owner = owner;
  }

  public static Fjm2TemporaryTopic create(String uniqueName, TemporaryOwner owner) {
    return new Fjm2TemporaryTopic(TEMPORARY_TOPIC + uniqueName, owner);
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
