package io.fjm2.race.activemq;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Hosts;
import io.fjm2.race.Pairs;
import io.fjm2.race.Setting;
import io.fjm2.race.Wan;
import io.fjm2.race.jms.JmsClient;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQMessageProducer;
import org.apache.activemq.AsyncCallback;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.policy.VMPendingSubscriberMessageStoragePolicy;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** ActiveMQ Classic, with OpenWire. Its options are those of its client's URL. */
public final class ActiveMqContender implements Contender {
  private static final String URL = "tcp://" + Hosts.broker() + ":61616";

  @Override
  public void startBroker(Case race, Map<String, String> options) throws Exception {
    PolicyEntry policy = new PolicyEntry();
    policy.setProducerFlowControl(true);
    policy.setMemoryLimit(Contender.brokerBacklogBytes(race));
    policy.setPendingSubscriberPolicy(new VMPendingSubscriberMessageStoragePolicy());
    PolicyMap policies = new PolicyMap();
    policies.setDefaultEntry(policy);
    BrokerService broker = new BrokerService();
    broker.setPersistent(race.has(Setting.STORE));
    broker.setDataDirectoryFile(Contender.dataFolder().toFile());
    if (race.has(Setting.STORE)) {
      KahaDBPersistenceAdapter journal = new KahaDBPersistenceAdapter();
      journal.setDirectory(Contender.dataFolder().toFile());
      journal.setPreallocationStrategy("zeros");
      // Or a message that is consumed quickly is confirmed without ever reaching the disk.
      journal.setConcurrentStoreAndDispatchQueues(false);
      broker.setPersistenceAdapter(journal);
    }
    broker.setUseJmx(false);
    broker.setBrokerName(Hosts.broker());
    // A network of brokers learns of consumers through advisories.
    broker.setAdvisorySupport(System.getProperty(Wan.GATEWAY) != null);
    broker.setUseShutdownHook(false);
    broker.setDestinationPolicy(policies);
    broker.addConnector("tcp://0.0.0.0:61616");
    String peer = System.getProperty(Wan.PEER);
    if (peer != null) {
      broker
          .addNetworkConnector("static:(tcp://" + peer + ":61616)")
          .setPrefetchSize(Short.MAX_VALUE);
    }
    broker.start();
  }

  @Override
  public Client connect(Case race, Map<String, String> options) throws JMSException {
    Map<String, String> query = new LinkedHashMap<>();
    query.put("jms.watchTopicAdvisories", "false");
    query.put("jms.copyMessageOnSend", "false"); // safe, since no message is used twice
    query.putAll(options);
    return new JmsClient(
        new ActiveMQConnectionFactory(URL + "?" + Pairs.format(query, "&")), race) {
      // Its client refuses a CompletionListener, but has a callback of its own.
      @Override
      protected void sendAsync(
          MessageProducer producer, Message message, CompletionListener listener)
          throws JMSException {
        ((ActiveMQMessageProducer) producer)
            .send(
                message,
                new AsyncCallback() {
                  @Override
                  public void onSuccess() {
                    listener.onCompletion(message);
                  }

                  @Override
                  public void onException(JMSException failure) {
                    listener.onException(message, failure);
                  }
                });
      }
    };
  }
}
