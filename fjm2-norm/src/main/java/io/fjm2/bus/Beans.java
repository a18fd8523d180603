package io.fjm2.bus;

import io.fjm2.api.Counter;
import io.fjm2.api.CounterMXBean;
import io.fjm2.api.NodeMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows one node through JMX. */
final class Beans implements NodeMXBean {
  private static final Logger LOG = LoggerFactory.getLogger(Beans.class);

  private final Node node;
  private final List<ObjectName> registered = new ArrayList<>();

  Beans(Node node) {
    this.node = node;
    String name = getName();
    String id = "node=" + name.substring(name.lastIndexOf('#') + 1);
    try {
      register("type=Node," + id, this, NodeMXBean.class);
      for (Counter counter : Counter.values()) {
        register(
            "type=Counter," + id + ",name=" + counter,
            () -> node.counters.get(counter),
            CounterMXBean.class);
      }
    } catch (JMException e) {
      LOG.warn("The counters are not all in JMX: {}", e.toString());
    }
  }

  void unregister() {
    for (ObjectName name : registered) {
      try {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
      } catch (JMException e) {
        LOG.debug("Someone else has removed {}", name, e);
      }
    }
  }

  private <T> void register(String properties, T bean, Class<T> type) throws JMException {
    ObjectName name = new ObjectName("io.fjm2:" + properties);
    ManagementFactory.getPlatformMBeanServer()
        .registerMBean(new StandardMBean(bean, type, true), name);
    registered.add(name);
  }

  @Override
  public String getName() {
    return node.settings.origin().name();
  }

  @Override
  public String getTransport() {
    return node.wiring.name();
  }

  @Override
  public int getSubscriptions() {
    return node.core.statuses().own().subscriptions();
  }

  @Override
  public long getMessagesSent() {
    return node.core.statuses().own().messagesSent();
  }

  @Override
  public String getLimit() {
    return node.core.statuses().own().limit();
  }

  @Override
  public List<String> getSlowConsumers() {
    return node.core.statuses().own().slowConsumers().stream()
        .map(slow -> slow.pattern() + ": " + slow.name())
        .toList();
  }

  @Override
  public Map<String, Long> getCounters() {
    return Stream.of(Counter.values()).collect(Collectors.toMap(Counter::name, node.counters::get));
  }
}
