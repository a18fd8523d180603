package io.fjm2.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The choice of interface, on hosts that really have several, or none. */
class InterfacesTest {
  @ParameterizedTest
  @ValueSource(strings = {"fjm2://localhost", Lan.URL})
  void twoJvmsWithLoopbackOnlyExchangeMessagesAndSaySo(String url) throws Exception {
    try (Site site = new Site(1)) {
      site.run("h1", "ip link delete eth0");
      Child subscriber =
          site.start("h1", Load.class, "sub", url, "t", 100, 5000).awaitText("ready");
      site.start("h1", Load.class, "pub", url, "t", 100, 5000).input(new byte[0]).awaitSuccess();

      assertThat(subscriber.awaitSuccess().err()).contains("on lo (127.0.0.1)", "host-only");
    }
  }

  @Test
  void wifiWinsBesideADownCardADockerBridgeAndAVpnThatHasTheRoute() throws Exception {
    try (Site site = new Site(1)) {
      site.run(
          "h1",
          """
          ip link set eth0 down
          n=0
          for name in docker0 tun0 wlan0; do
            n=$((n + 1))
            ip link add $name type veth peer name end$n
            ip addr add 10.77.1$n.1/24 dev $name
            ip link set $name up
            ip link set end$n up
          done
          ip route add default dev tun0\
          """);
      Child program =
          site.start("h1", Load.class, "pub", Lan.URL, "t", 1, 1).input(new byte[0]).awaitSuccess();

      assertThat(program.err().lines())
          .singleElement()
          .asString()
          .contains("on wlan0 (10.77.13.1)", "it is Wi-Fi", "docker0", "tun0");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void localhostSendsNothingOutAndIsApartFromTheSameGroupOnTheLan(String transport)
      throws Exception {
    try (Site site = new Site(2)) {
      site.run(
          "h2",
          "nft add table ip seen; nft 'add chain ip seen in { type filter hook prerouting priority 0; }';"
              + " nft add rule ip seen in ip saddr != 10.77.1.2 meta l4proto udp counter");
      String local = "fjm2://localhost?transport=" + transport;
      Child inside = site.start("h1", Load.class, "sub", local, "t", 10, 7).awaitText("ready");
      Child outsider =
          site.start("h2", Load.class, "pub", "fjm2://239.255.70.1", "t", 10, 99).awaitText("sent");
      site.start("h1", Load.class, "pub", local, "t", 10, 7).input(new byte[0]).awaitSuccess();

      inside.awaitSuccess();
      assertThat(outsider.isAlive()).isTrue();
      assertThat(site.run("h2", "nft list table ip seen")).contains("counter packets 0 ");
    }
  }
}
