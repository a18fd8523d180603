package io.fjm2.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.CounterMXBean;
import io.fjm2.api.NodeMXBean;
import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** What an operator sees of a domain with a stalled consumer. */
class TopIT {
  private static final MBeanServer JMX_SERVER = ManagementFactory.getPlatformMBeanServer();

  private final String url = Urls.localhost();

  private Child top(String... more) throws Exception {
    return new Child(
        Child.java(
            Stream.concat(Stream.of("-jar", "target/fjm2.jar", "top", "-n1"), Stream.of(more))
                .toArray(String[]::new)));
  }

  private static Set<ObjectName> beans(String properties) throws Exception {
    return JMX_SERVER.queryNames(new ObjectName("io.fjm2:" + properties), null);
  }

  @Test
  void topAndJmxNameTheSlowConsumerAndThePublisherThatItHolds() throws Exception {
    // An option of the node's own keeps the two apart, as if they were in two processes.
    try (Fjm2ConnectionFactory consuming =
            new Fjm2ConnectionFactory(url + "?maxBacklog=1KiB&clientId=sloth&fec=1");
        Fjm2ConnectionFactory publishing = new Fjm2ConnectionFactory(url + "?sendTimeout=200ms")) {
      JMSContext consumer = consuming.createContext();
      consumer.createConsumer(consumer.createTopic("prices.>"));
      JMSContext publisher = publishing.createContext();
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 1000; i++) {
                  publisher
                      .createProducer()
                      .send(publisher.createTopic("prices.\033[2J\"é"), new byte[500]);
                }
              })
          .isInstanceOf(JMSRuntimeException.class);

      try (Child text = top("--url", url);
          Child json = top("--url", url, "--json")) {
        assertThat(text.awaitSuccess().out())
            .containsPattern(
                "#\\w+ +0 +0 +0 +0 +0 +0  slow consumer on " + ProcessHandle.current().pid())
            .containsPattern("prices\\.\\?\\[2J\"é +0 +[1-9]")
            .containsPattern("prices\\.> .*client sloth")
            .doesNotContain("\033");
        assertThat(json.awaitSuccess().out())
            .hasLineCount(1)
            .contains("\"pattern\":\"prices.>\"", "prices.?[2J\\\"é", "\"SLOW_CONSUMER_HOLDS\":1");
      }

      await().until(() -> beans("type=Counter,name=DATA_SENT,*").size() == 2);
      List<NodeMXBean> nodes =
          beans("type=Node,*").stream()
              .map(name -> JMX.newMXBeanProxy(JMX_SERVER, name, NodeMXBean.class))
              .toList();
      assertThat(nodes)
          .anyMatch(
              node -> node.getLimit().startsWith("slow consumer on") && node.getMessagesSent() > 1);
      assertThat(nodes)
          .flatExtracting(NodeMXBean::getSlowConsumers)
          .singleElement()
          .asString()
          .startsWith("prices.>: client sloth");
      assertThat(beans("type=Counter,name=SLOW_CONSUMER_HOLDS,*"))
          .map(name -> JMX.newMXBeanProxy(JMX_SERVER, name, CounterMXBean.class).getCount())
          .containsExactlyInAnyOrder(0L, 1L);

      try (Child other = top("--url", url + "?groups=4")) {
        assertThat(other.awaitExit()).isEqualTo(1);
        assertThat(other.err()).contains("has groups=1 and this one has groups=4");
      }
    }
    assertThat(beans("*")).isEmpty();
  }
}
