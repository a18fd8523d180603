package io.fjm2.jndi;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.Fjm2Url;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.Map;
import java.util.TreeMap;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.spi.InitialContextFactory;
import org.jspecify.annotations.Nullable;

/**
 * A JNDI context made from its environment alone, with no naming server.
 *
 * <pre>
 * java.naming.factory.initial = io.fjm2.jndi.Fjm2InitialContextFactory
 * java.naming.provider.url = fjm2://239.255.70.2
 * topic.prices = prices.usd
 * connectionFactory.local = fjm2://localhost
 * </pre>
 */
public final class Fjm2InitialContextFactory implements InitialContextFactory {
  private static final String FACTORY_NAMES =
      "ConnectionFactory,TopicConnectionFactory,QueueConnectionFactory";

  /** JNDI calls this. */
  public Fjm2InitialContextFactory() {}

  @Override
  public Context getInitialContext(@Nullable Hashtable<?, ?> environment) throws NamingException {
    Map<Object, Object> given = environment == null ? Map.of() : new HashMap<>(environment);
    Map<String, String> settings = new HashMap<>();
    // A properties file keeps the spaces at the end of a line.
    given.forEach((key, value) -> settings.put(key.toString().strip(), value.toString().strip()));

    Map<String, Object> bindings = new TreeMap<>();
    Object factory =
        new Fjm2ConnectionFactory(settings.getOrDefault(Context.PROVIDER_URL, Fjm2Url.DEFAULT));
    for (String name :
        (FACTORY_NAMES + "," + settings.getOrDefault("connectionFactoryNames", ""))
            .split(",", -1)) {
      if (!name.isBlank()) {
        bindings.put(name.strip(), factory);
      }
    }
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String[] kindAndName = setting.getKey().split("\\.", 2);
      Object value =
          kindAndName.length == 2
              ? Fjm2ObjectFactory.create(kindAndName[0], setting.getValue())
              : null;
      if (value != null) {
        bindings.put(kindAndName[1], value);
      }
    }
    return new ReadOnlyContext(bindings, "", given);
  }
}
