package io.fjm2.race.activemq;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Hosts;
import io.fjm2.race.Pairs;
import io.fjm2.race.Wan;
import io.fjm2.race.jms.JmsClient;
import jakarta.jms.JMSException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.policy.VMPendingSubscriberMessageStoragePolicy;

/** ActiveMQ Classic, with OpenWire. Its options are those of its client's URL. */
public final class ActiveMqContender implements Contender {
  private static final String URL = "tcp://" + Hosts.broker() + ":61616";

  @Override
  public void startBroker(Map<String, String> options) throws Exception {
    PolicyEntry policy = new PolicyEntry();
    policy.setProducerFlowControl(true);
    policy.setMemoryLimit(16 << 20);
    policy.setPendingSubscriberPolicy(new VMPendingSubscriberMessageStoragePolicy());
    PolicyMap policies = new PolicyMap();
    policies.setDefaultEntry(policy);
    BrokerService broker = new BrokerService();
    broker.setPersistent(false);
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
    return new JmsClient(new ActiveMQConnectionFactory(URL + "?" + Pairs.format(query, "&")), race);
  }
}
