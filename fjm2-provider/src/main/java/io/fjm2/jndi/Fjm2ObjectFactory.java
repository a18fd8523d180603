package io.fjm2.jndi;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.jms.destination.Fjm2Destination;
import jakarta.jms.JMSException;
import java.util.Collections;
import java.util.Hashtable;
import java.util.Locale;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NamingException;
import javax.naming.RefAddr;
import javax.naming.Reference;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes a connection factory from a reference with a {@code url}, and a topic or queue from one
 * with a {@code physicalName}. A container's resource, such as Tomcat's, names it as its {@code
 * factory}.
 */
public final class Fjm2ObjectFactory implements ObjectFactory {
  /** JNDI calls this. */
  public Fjm2ObjectFactory() {}

  @Override
  public @Nullable Object getObjectInstance(
      @Nullable Object object,
      @Nullable Name name,
      @Nullable Context context,
      @Nullable Hashtable<?, ?> environment)
      throws NamingException {
    if (!(object instanceof Reference reference)) {
      return null;
    }
    String type = reference.getClassName();
    if (type.endsWith("ConnectionFactory")) {
      return create("connectionFactory", attribute(reference, "url"));
    }
    if (type.endsWith("Topic") || type.endsWith("Queue")) {
      return create(
          type.endsWith("Topic") ? "topic" : "queue", attribute(reference, "physicalName"));
    }
    throw new ConfigurationException(
        "FJM2 cannot make a " + type + ": give the type as a ConnectionFactory, Topic or Queue.");
  }

  /** Returns null if the kind is none of ours. */
  static @Nullable Object create(String kind, String value) throws NamingException {
    try {
      return switch (kind.toLowerCase(Locale.ROOT)) {
        case "connectionfactory" -> new Fjm2ConnectionFactory(value);
        case "topic" -> Fjm2Destination.topic(value);
        case "queue" -> Fjm2Destination.queue(value);
        default -> null;
      };
    } catch (JMSException e) {
      NamingException failure =
          new ConfigurationException("Bad " + kind + " in JNDI. " + e.getMessage());
      failure.setRootCause(e);
      throw failure;
    }
  }

  private static String attribute(Reference reference, String name) throws NamingException {
    for (RefAddr address : Collections.list(reference.getAll())) {
      if (address.getType().equalsIgnoreCase(name) && address.getContent() != null) {
        return address.getContent().toString().strip();
      }
    }
    throw new ConfigurationException(
        "The resource of type "
            + reference.getClassName()
            + " has no attribute "
            + name
            + ": add one.");
  }
}
