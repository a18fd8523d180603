package io.fjm2;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fjm2.api.Fjm2Url;
import io.fjm2.norm.seal.SharedKey;
import io.fjm2.testing.Urls;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The topic tests again, with the fixture's producer on another node, over each kind of network.
 */
class NetworkTopicTest {
  private static Path key;
  private static boolean hasIpv6;

  @BeforeAll
  static void prepare(@TempDir Path folder) throws IOException {
    key = Files.writeString(folder.resolve("key"), SharedKey.generate());
    for (NetworkInterface one : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      hasIpv6 |=
          one.getName().matches("(e|wl).*")
              && one.isUp()
              && one.inetAddresses().anyMatch(Inet6Address.class::isInstance);
    }
  }

  private static int newPort() {
    return Fjm2Url.parse(Urls.localhost()).group().getPort();
  }

  @Execution(ExecutionMode.CONCURRENT)
  abstract static class AcrossNodes extends TopicTest {
    private Fjm2ConnectionFactory remote;
    private Connection sending;

    @BeforeEach
    final void moveProducer() throws JMSException {
      remote = factory("repairShare=51"); // any option of the node's keeps two nodes apart
      openProducer();
    }

    /**
     * Closing waits for confirmations, and a new consumer for the node to hand over what it has.
     */
    @Override
    final void awaitArrival() throws JMSException {
      sending.close();
      session.createConsumer(session.createTopic("unused")).close();
      openProducer();
    }

    @Test
    @Override
    final void noLocalLeavesOutOnlyTheOwnConnection() throws Exception {
      producer = session.createProducer(topic);
      super.noLocalLeavesOutOnlyTheOwnConnection();
    }

    private void openProducer() throws JMSException {
      sending = remote.createConnection();
      producer = sending.createSession().createProducer(topic);
    }
  }

  @Nested
  class OverUnicast extends AcrossNodes {
    @Override
    String newUrl() {
      return "fjm2://unicast:" + newPort() + "?interface=127.0.0.1";
    }
  }

  /** Linux has no IPv6 multicast on loopback, but a group of scope 1 never leaves its interface. */
  @Nested
  class OverIpv6 extends AcrossNodes {
    @BeforeAll
    static void needIpv6() {
      assumeTrue(hasIpv6, "needs a network card with an IPv6 address");
    }

    @Override
    String newUrl() {
      return "fjm2://[ff11::7002]:" + newPort() + "?ttl=0";
    }
  }

  @Nested
  class WithEightGroups extends AcrossNodes {
    @Override
    String newUrl() {
      return Urls.localhost() + "?groups=8";
    }
  }

  @Nested
  class Spinning extends AcrossNodes {
    @Override
    String newUrl() {
      return Urls.localhost() + "?idle=spin";
    }
  }

  @Nested
  class WithAKey extends AcrossNodes {
    @Override
    String newUrl() {
      return Urls.localhost() + "?keyFile=" + key;
    }
  }
}
