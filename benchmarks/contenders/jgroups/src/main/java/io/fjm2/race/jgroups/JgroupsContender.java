package io.fjm2.race.jgroups;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Topic;
import java.util.Map;
import org.jgroups.BytesMessage;
import org.jgroups.JChannel;
import org.jgroups.Message;
import org.jgroups.conf.ConfiguratorFactory;
import org.jgroups.conf.ProtocolConfiguration;
import org.jgroups.conf.ProtocolStackConfigurator;

/** JGroups with the udp-new.xml that it ships. Its options are PROTOCOL.attribute=value. */
public final class JgroupsContender implements Contender {
  @Override
  public Client connect(Case race, Map<String, String> options) throws Exception {
    ProtocolStackConfigurator stack = ConfiguratorFactory.getStackConfigurator("udp-new.xml");
    options.forEach((name, value) -> set(stack, name, value));
    JChannel channel = new JChannel(stack).setDiscardOwnMessages(true);
    channel.connect("race");
    return new JgroupsClient(channel);
  }

  private static void set(ProtocolStackConfigurator stack, String name, String value) {
    for (ProtocolConfiguration protocol : stack.getProtocolStack()) {
      String prefix = protocol.getProtocolName() + ".";
      if (name.startsWith(prefix)) {
        protocol.getProperties().put(name.substring(prefix.length()), value);
        return;
      }
    }
    throw new IllegalArgumentException(name + " names no protocol of udp-new.xml.");
  }

  /** A member hears all but itself, which is all that these workloads need of topics. */
  private record JgroupsClient(JChannel channel) implements Client {
    @Override
    public Sender sender(Topic topic, int priority, long timeToLiveMs) {
      // JGroups keeps the array, to send it later and to repair from it.
      return body ->
          channel.send(
              new BytesMessage(null, body.clone()).setFlag(Message.TransientFlag.DONT_LOOPBACK));
    }

    @Override
    public void subscribe(Topic topic, Receiver receiver) {
      channel.setReceiver(
          new org.jgroups.Receiver() {
            @Override
            public void receive(Message message) {
              receiver.receive(message.getArray(), message.getOffset(), message.getLength());
            }
          });
    }
  }
}
