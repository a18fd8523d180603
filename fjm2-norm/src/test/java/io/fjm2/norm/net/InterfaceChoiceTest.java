package io.fjm2.norm.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterfaceChoiceTest {
  private static final InterfaceChoice.Candidate LOOPBACK =
      candidate("lo", "127.0.0.1", true, false);
  private static final InterfaceChoice.Candidate DOCKER =
      candidate("docker0", "172.17.0.1", true, false);
  private static final InterfaceChoice.Candidate VPN = candidate("tun0", "10.8.0.2", true, true);
  private static final List<InterfaceChoice.Candidate> LAPTOP =
      List.of(
          candidate("eth0", "192.168.0.5", false, false),
          candidate("wlp3s0", "192.168.1.7", true, false),
          DOCKER,
          VPN,
          LOOPBACK);

  private static InterfaceChoice.Candidate candidate(
      String name, String address, boolean up, boolean routed) {
    return new InterfaceChoice.Candidate(
        name,
        name,
        List.of(NetUtil.createInetAddressFromIpAddressString(address)),
        up,
        true,
        name.equals("lo"),
        false,
        routed);
  }

  private static <T> Stream<List<T>> orders(List<T> items) {
    return items.isEmpty()
        ? Stream.of(List.of())
        : items.stream()
            .flatMap(first ->
                orders(items.stream().filter(item -> item != first).toList())
                    .map(rest -> Stream.concat(Stream.of(first), rest.stream()).toList()));
  }

  @Test
  void wifiBeatsADownCardABridgeAndAVpnInEveryOrder() throws IOException {
    for (List<InterfaceChoice.Candidate> order : orders(LAPTOP).toList()) {
      InterfaceChoice choice = InterfaceChoice.among(order, "");
      assertThat(choice.name()).isEqualTo("wlp3s0");
      assertThat(choice.reason()).contains("it is Wi-Fi", "container or VM bridge", "VPN", "down");
    }
  }

  @Test
  void routeDecidesBetweenTwoWiredCards() throws IOException {
    List<InterfaceChoice.Candidate> server =
        List.of(
            candidate("eth0", "10.0.0.1", true, false), candidate("eth1", "10.1.0.1", true, true));
    assertThat(InterfaceChoice.among(server, "").name()).isEqualTo("eth1");
  }

  @Test
  void trafficNeverEntersAVpnOrABridgeUnasked() throws IOException {
    assertThat(InterfaceChoice.among(List.of(DOCKER, VPN, LOOPBACK), "").loopback()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "docker0, docker0",
    "Docker0, docker0",
    "10.8.0.2, tun0",
    "172.16.0.0/12, docker0",
    "192.168.0.0/16, wlp3s0"
  })
  void nameAddressOrBlockOverrides(String wanted, String name) throws IOException {
    assertThat(InterfaceChoice.among(LAPTOP, wanted).name()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"eth7", "eth0", "10.9.0.0/16", "10.8.0.2/33", "fe80::/10"})
  void whatMatchesNothingUsableListsTheCandidates(String wanted) {
    assertThatThrownBy(() -> InterfaceChoice.among(LAPTOP, wanted))
        .hasMessageContainingAll(
            "interface=" + wanted, "wlp3s0 (192.168.1.7, Wi-Fi)", "eth0 (192.168.0.5, down)");
  }
}
