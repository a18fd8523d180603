package io.fjm2.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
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
            .map(
                option ->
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
