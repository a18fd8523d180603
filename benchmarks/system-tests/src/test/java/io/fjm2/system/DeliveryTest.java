package io.fjm2.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import io.fjm2.testing.Peer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JMS programs on separate hosts, on networks that are not perfect. */
class DeliveryTest {
  private static final String URL = Lan.URL;

  private static Child subscriber(
      Site site, String host, String url, String topic, int count, Object size) throws IOException {
    return site.start(host, Load.class, "sub", url, topic, count, size).awaitText("ready");
  }

  private static Child publishAndExit(Site site, String url, String topics, int count, Object size)
      throws IOException {
    return site.start("h1", Load.class, "pub", url, topics, count, size).input(new byte[0]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void threeSubscribersGetAMillionMixedMessagesThroughFivePercentLoss(String transport)
      throws Exception {
    String url = URL + "?transport=" + transport;
    try (Site site = new Site(4)) {
      List<Child> subscribers = new ArrayList<>();
      for (int host = 1; host <= 4; host++) {
        site.impair("loss", "h" + host, "5");
        if (host > 1) {
          subscribers.add(subscriber(site, "h" + host, url, "t", 1_000_000, "mixed"));
        }
      }
      assertThat(publishAndExit(site, url, "t", 1_000_000, "mixed").awaitSuccess().out())
          .contains("REPAIRS_SENT");

      for (Child subscriber : subscribers) {
        assertThat(subscriber.awaitSuccess().out())
            .contains("done " + transport, "NACKS_SENT")
            .doesNotContain("loss");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void burstsFitASmallSocketBuffer(String transport) throws Exception {
    String url = URL + "?receiveBuffer=208KiB&transport=" + transport;
    try (Site site = new Site(2)) {
      site.impair("wire", "h2");
      Child subscriber = subscriber(site, "h2", url, "t", 100_000, 1024);
      publishAndExit(site, url, "t", 100_000, 1024).awaitSuccess();

      subscriber.awaitSuccess();
      assertThat(site.counter("h2", "UdpRcvbufErrors")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void cappedSocketBufferDrawsOneWarningWithBothSizesAndTheSysctl(String transport)
      throws Exception {
    try (Site site = new Site(1)) {
      String cap = site.run("h1", "cat /proc/sys/net/core/rmem_max").strip();
      Child publisher =
          publishAndExit(site, URL + "?receiveBuffer=1GiB&transport=" + transport, "t", 1, 1)
              .awaitSuccess();

      assertThat(publisher.err().lines().filter(line -> line.contains("WARN")))
          .singleElement()
          .asString()
          .contains("1073741824 bytes", "got " + cap, "sysctl -w net.core.rmem_max=1073741824");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1500, 1280})
  void tenMebibytesCrossALossyLinkWithoutIpFragments(int mtu) throws Exception {
    try (Site site = new Site(2)) {
      for (String host : List.of("h1", "h2")) {
        site.run(host, "ip link set eth0 mtu " + mtu);
        site.impair("loss", host, "2");
      }
      Child subscriber = subscriber(site, "h2", URL, "t", 1, 10 << 20);
      Child publisher = publishAndExit(site, URL, "t", 1, 10 << 20).awaitSuccess();

      subscriber.awaitSuccess();
      assertThat(publisher.out()).doesNotContain("SEND_ERRORS");
      assertThat(site.counter("h1", "IpFragCreates") + site.counter("h2", "IpFragCreates"))
          .isZero();
    }
  }

  @Test
  void killedSubscriberLeavesOtherTopicsFlowingAndIsReportedAtClose() throws Exception {
    try (Site site = new Site(3)) {
      Child victim = subscriber(site, "h2", URL, "own", Integer.MAX_VALUE, 100);
      Child other = subscriber(site, "h3", URL, "other", 50_000, 100);
      Child load =
          site.start("h1", Load.class, "gated", URL, "own,other", 50_000, 100).awaitText("known");
      site.signal(victim, "KILL");
      load.input(new byte[0]);

      other.awaitSuccess();
      assertThat(load.err()).as("nobody had been evicted yet").doesNotContain("no longer awaited");
      assertThat(load.awaitExit()).isNotZero();
      assertThat(load.err()).contains("not confirmed by " + victim.pid() + "@10.77.1.2");
    }
  }

  @Test
  void stoppedSubscriberIsEvictedAndToldOfItsLossOnReturn() throws Exception {
    try (Site site = new Site(2)) {
      Child subscriber = site.start("h2", Peer.command(URL));
      Child publisher = site.start("h1", Peer.command(URL));
      Peer.order(subscriber, "listen t");
      Peer.order(subscriber, "start");
      Peer.order(publisher, "send t first");
      site.signal(subscriber.awaitText("heard first"), "STOP");

      Peer.order(publisher, "send t queued"); // PERSISTENT, so it returns at the eviction
      Peer.order(publisher, "send t missed");
      site.signal(subscriber, "CONT");

      subscriber.awaitText("Lost 1 messages on t from " + publisher.pid() + "@10.77.1.1");
      Peer.order(publisher, "send t last");
      assertThat(subscriber.awaitText("heard last").out()).doesNotContain("heard missed", "fault");
    }
  }

  @Test
  void exitRightAfterCloseStillSaysGoodbye() throws Exception {
    try (Site site = new Site(2)) {
      Child subscriber = subscriber(site, "h2", URL, "t", 1, 10);
      Child observer = site.start("h2", Peer.command(URL));
      Peer.order(observer, "send other x");
      publishAndExit(site, URL, "t", 1, 10).awaitSuccess();
      subscriber.awaitSuccess();

      // With no goodbye, this would wait for the subscriber's eviction.
      Peer.order(observer, "send t y");
      assertThat(observer.err()).doesNotContain("WARN");
    }
  }
}
