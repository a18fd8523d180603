package io.fjm2.jndi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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
    given.forEach((key, value) -> settings.put(text(key), text(value)));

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

  /** JNDI reads its file as ISO-8859-1 and keeps trailing spaces, while people save UTF-8. */
  private static String text(Object setting) {
    String read = setting.toString();
    String saved = new String(read.getBytes(ISO_8859_1), UTF_8);
    boolean wasUtf8 = new String(saved.getBytes(UTF_8), ISO_8859_1).equals(read);
    return (wasUtf8 ? saved : read).replace(Character.toString(0xFEFF), "").strip();
  }
}
