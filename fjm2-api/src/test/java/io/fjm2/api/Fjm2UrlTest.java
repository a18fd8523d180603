package io.fjm2.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Fjm2UrlTest {
  @ParameterizedTest
  @CsvSource({
    "fjm2://localhost, LOCALHOST, 239.255.70.1, 17002",
    "' FJM2://VM/ ', VM, 239.255.70.1, 17002",
    "fjm2://239.1.2.3:99, GROUP, 239.1.2.3, 99",
    "fjm2://Unicast:99, UNICAST, 0.0.0.0, 99",
    "fjm2://unicast?gateway=site:17003, UNICAST, 0.0.0.0, 17002",
    "fjm2://[ff15::1], GROUP, ff15:0:0:0:0:0:0:1, 17002"
  })
  void readsTheDomain(String text, Fjm2Url.Reach reach, String group, int port) {
    Fjm2Url url = Fjm2Url.parse(text);
    assertThat(url.reach()).isEqualTo(reach);
    assertThat(url.group().getAddress().getHostAddress()).isEqualTo(group);
    assertThat(url.group().getPort()).isEqualTo(port);
  }

  @Test
  void readsOptionsAsPeopleTypeThem() {
    Fjm2Url url =
        Fjm2Url.parse(
            "fjm2://vm?SendTimeout = 1.5 S&&transport=NIO&maxRate=2.5mbit&maxBacklog=1MiB&interface=Wi-Fi%202&\r\n");
    assertThat(url.get(Options.SEND_TIMEOUT)).isEqualTo(Duration.ofMillis(1500));
    assertThat(url.get(Options.TRANSPORT)).isEqualTo(Options.Transport.NIO);
    assertThat(url.get(Options.MAX_RATE)).isEqualTo(2_500_000);
    assertThat(url.get(Options.MAX_BACKLOG)).isEqualTo(1 << 20);
    assertThat(url.get(Options.INTERFACE)).isEqualTo("Wi-Fi 2");
    assertThat(url.get(Options.TTL)).isEqualTo(1);
  }

  @Test
  void readsPeersWithoutLookingThemUp() {
    assertThat(
            Fjm2Url.parse(
                    "fjm2://unicast:99?peers=a.example, 10.0.0.7:5,,[fd00::7]:6,fe80::7%25eth0,")
                .peers())
        .containsExactly(
            InetSocketAddress.createUnresolved("a.example", 99),
            InetSocketAddress.createUnresolved("10.0.0.7", 5),
            InetSocketAddress.createUnresolved("fd00::7", 6),
            InetSocketAddress.createUnresolved("fe80::7%eth0", 99));
  }

  @ParameterizedTest
  @CsvSource({"239.1.2.3, 239.1.2.10", "239.1.255.250, 239.2.0.1", "[ff15::ff], [ff15::106]"})
  void furtherGroupsFollowTheFirst(String first, String eighth) {
    assertThat(Fjm2Url.groupAfter(Fjm2Url.parse("fjm2://" + first).group(), 7))
        .isEqualTo(Fjm2Url.parse("fjm2://" + eighth).group());
  }

  @ParameterizedTest
  @CsvSource({
    "tcp://host:61616, not an FJM2 URL",
    "fjm2://broker.example, no broker",
    "fjm2://10.0.0.1, not a multicast group",
    "fjm2://239.1.2.300, not a multicast group",
    "fjm2://vm:0, from 1 to 65535",
    "fjm2://vm?interfce=a, nearest valid name is interface",
    "fjm2://vm?ttl=256, from 0 to 255",
    "fjm2://vm?ttl, has no value",
    "fjm2://vm?ttl=1&TTL=2, given twice",
    "fjm2://vm?transport=kqueue, 'auto, nio, epoll'",
    "fjm2://vm?sendTimeout=soon, such as 500ms",
    "fjm2://239.1.2.3?peers=a, peers is only for fjm2://unicast",
    "fjm2://localhost?gateway=a:1, gateway is only for fjm2://unicast",
    "fjm2://unicast?gateway=a:1&peers=b, keep one",
    "fjm2://unicast?peers=a b, commas between peers",
    "fjm2://unicast?peers=udp://a, Bad peer",
    "fjm2://unicast?peers=a:70000, from 1 to 65535",
    "fjm2://[ff12::1%eth0], option interface",
    "fjm2://239.255.255.250?groups=8, past the last multicast address",
    "fjm2://vm?interface=%, %25"
  })
  void refusalNamesCauseAndRemedy(String text, String expected) {
    assertThatThrownBy(() -> Fjm2Url.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(expected);
  }

  @Test
  void manualListsEveryOptionAsItIsDefined() throws IOException {
    List<String> rows =
        Options.all().stream()
            .map(option ->
                "| `"
                    + option.name()
                    + "` | "
                    + (option.defaultText().isEmpty() ? "" : "`" + option.defaultText() + "`")
                    + " | "
                    + option.expected()
                    + " | "
                    + option.help()
                    + " |")
            .toList();
    assertThat(Files.readAllLines(Path.of("../docs/options.md"))).containsSequence(rows);
  }
}
