package io.fjm2.race.artemis;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Hosts;
import io.fjm2.race.Pairs;
import io.fjm2.race.Setting;
import io.fjm2.race.jms.JmsClient;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.artemis.nativo.jlibaio.LibaioContext;

/**
 * Artemis, with its core protocol. Its options are those of its client's URL, and two for its
 * journal.
 */
public final class ArtemisContender implements Contender {
  private static final String URL = "tcp://" + Hosts.address(Hosts.BROKER) + ":61616";
  private static final String JOURNAL = "journalType";
  private static final String BUFFER_TIMEOUT = "journalBufferTimeout";

  @Override
  public void startBroker(Case race, Map<String, String> options) throws Exception {
    Configuration configuration =
        new ConfigurationImpl()
            .setPersistenceEnabled(race.has(Setting.STORE))
            .setSecurityEnabled(false)
            .setJMXManagementEnabled(false)
            .addAcceptorConfiguration("tcp", URL)
            .addAddressSetting(
                "#",
                new AddressSettings()
                    .setMaxSizeBytes(Contender.brokerBacklogBytes(race))
                    .setAddressFullMessagePolicy(AddressFullMessagePolicy.BLOCK));
    configuration.setBrokerInstance(Contender.dataFolder().toFile());
    if (race.has(Setting.STORE)) {
      unpackNativeLibrary();
      JournalType type = JournalType.valueOf(options.getOrDefault(JOURNAL, "ASYNCIO"));
      if (type == JournalType.ASYNCIO && !LibaioContext.isLoaded()) {
        throw new IllegalStateException("Artemis's best journal needs libaio: install it.");
      }
      int bufferNs = Integer.parseInt(options.getOrDefault(BUFFER_TIMEOUT, "20000"));
      configuration
          .setJournalType(type)
          .setJournalBufferTimeout_AIO(bufferNs)
          .setJournalBufferTimeout_NIO(bufferNs)
          .setJournalMinFiles(10)
          .setJournalPoolFiles(10);
    }
    new EmbeddedActiveMQ().setConfiguration(configuration).start();
  }

  /** Puts it on the library path, as Artemis's own distribution does. */
  private static void unpackNativeLibrary() throws IOException {
    String name = "libartemis-native-64.so";
    try (InputStream in = ArtemisContender.class.getResourceAsStream("/lib/linux-x86_64/" + name)) {
      Files.copy(in, Files.createDirectories(Contender.dataFolder()).resolve(name));
    }
  }

  @Override
  public Client connect(Case race, Map<String, String> options) throws JMSException {
    Map<String, String> query = new LinkedHashMap<>();
    if (race.text(Setting.DELIVERY).equals("async")) {
      query.put("confirmationWindowSize", "1048576"); // without one, such sends are not pipelined
    }
    if (race.has(Setting.LINK)) {
      query.put("dupsOKBatchSize", "8192"); // what is not acknowledged counts as backlog
    }
    query.putAll(options);
    query.keySet().removeAll(List.of(JOURNAL, BUFFER_TIMEOUT));
    return new JmsClient(new ActiveMQConnectionFactory(URL + "?" + Pairs.format(query, "&")), race);
  }
}
