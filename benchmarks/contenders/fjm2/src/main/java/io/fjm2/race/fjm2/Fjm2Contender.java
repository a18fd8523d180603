package io.fjm2.race.fjm2;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Figure;
import io.fjm2.race.Hosts;
import io.fjm2.race.Sample;
import io.fjm2.race.Setting;
import io.fjm2.race.Topic;
import io.fjm2.race.Wan;
import io.fjm2.race.jms.JmsClient;
import io.fjm2.store.Store;
import io.fjm2.tunnel.Main;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;

/** FJM2 as an application finds it, in JNDI. Its options are those of its URL. */
public final class Fjm2Contender implements Contender {
  @Override
  public void startBroker(Case race, Map<String, String> options) throws IOException {
    if (race.has(Setting.STORE)) {
      Store.start(Fjm2Url.parse(Hosts.fjm2Url(race, options)), Contender.dataFolder());
    } else {
      startGateway(race, options);
    }
  }

  @Override
  public Map<Figure, Double> experiment(Case race, Map<String, String> options) throws Exception {
    String url = Hosts.fjm2Url(race, options);
    int size = race.number(Setting.SIZE);
    Files.createDirectories(Contender.dataFolder());
    return race.text(Setting.WORKLOAD).equals("pipe")
        ? Map.of(Figure.RATE, Pipe.linesPerSecond(url, size, Contender.dataFolder()))
        : Map.of(Figure.RECOVERY, Recovery.millis(url, size, Contender.dataFolder()));
  }

  @Override
  @SuppressWarnings("BanJNDI") // a fixed name, in a context that lives in this JVM
  public Client connect(Case race, Map<String, String> options)
      throws NamingException, JMSException {
    Properties environment = new Properties();
    environment.setProperty(
        Context.INITIAL_CONTEXT_FACTORY, "io.fjm2.jndi.Fjm2InitialContextFactory");
    environment.setProperty(Context.PROVIDER_URL, Hosts.fjm2Url(race, options));
    Object factory = new InitialContext(environment).lookup("ConnectionFactory");
    return new CountingClient((Fjm2ConnectionFactory) factory, race);
  }

  /** Runs fjm2d. The key is no secret: it never leaves the test network. */
  private static void startGateway(Case race, Map<String, String> options) throws IOException {
    Path key =
        Files.writeString(
            Files.createTempFile(Path.of("/dev/shm"), "race", ".key"), "5a".repeat(32));
    String[] arguments = {
      "--lan=" + Hosts.fjm2Url(race, options) + "&interface=eth0",
      "--key-file=" + key,
      "--link-options=transport=" + options.get("transport"),
      "--peer=" + System.getProperty(Wan.PEER, Wan.NEAR_ADDRESS)
    };
    new Thread(
            new FutureTask<>(() -> {
              Main.main(arguments);
              return true;
            }),
            "fjm2d")
        .start();
  }

  /** The common JMS driver, with the node's counters in its samples. */
  private static final class CountingClient extends JmsClient {
    private final Counters counters;
    private final String transport;
    private final Fjm2ConnectionFactory factory;
    private final String api;

    CountingClient(Fjm2ConnectionFactory factory, Case race) throws JMSException {
      super(factory, race);
      this.factory = factory;
      api = race.text(Setting.API);
      counters = factory.counters();
      transport = factory.transport();
    }

    /** Without the cache, a template opens a connection and a session for every message. */
    @Override
    public Sender sender(Topic topic, int priority, long timeToLiveMs) throws JMSException {
      if (!api.endsWith("template")) {
        return super.sender(topic, priority, timeToLiveMs);
      }
      JmsTemplate template =
          new JmsTemplate(api.equals("template") ? factory : new CachingConnectionFactory(factory));
      template.setPubSubDomain(true);
      template.setExplicitQosEnabled(true);
      template.setDeliveryPersistent(false);
      String name = name(topic);
      return body -> template.convertAndSend(name, body);
    }

    @Override
    public void report(Sample sample) {
      sample
          .put(Sample.DATA_PACKETS, counters.get(Counter.DATA_SENT))
          .put(
              Sample.REPAIR_PACKETS,
              counters.get(Counter.REPAIRS_SENT) + counters.get(Counter.PARITY_SENT))
          .put("transport", transport)
          .put("counters", counters);
    }
  }
}
