package io.fjm2.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.norm.seal.SharedKey;
import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import io.fjm2.testing.Peer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Wireshark makes of our traffic. */
class CaptureTest {
  // Wireshark says this of any packet from or to a port near 33450, which the kernel may choose.
  private static final String REMARK_ON_A_PORT = "Possible traceroute: hop #\\d+, attempt #\\d+,?";

  @TempDir Path folder;

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @CsvSource({
    Lan.URL + "?ttl=1, false",
    Lan.URL + "?ttl=1, true",
    "fjm2://unicast?peers=10.77.1.2, true"
  })
  void topicAndPayloadShowOnlyWithoutAKey(String domain, boolean keyed) throws Exception {
    Site.assumeInstalled("dumpcap");
    Path key = Files.writeString(folder.resolve("key"), SharedKey.generate());
    String url = domain + (keyed ? "&keyFile=" + key : "");
    Path file = folder.resolve("capture.pcapng");
    String payload = "confidential".repeat(500);
    try (Site site = new Site(2)) {
      Child capture =
          site.start("h2", List.of("dumpcap", "-i", "eth0", "-f", "udp", "-w", file.toString()))
              .awaitText("File:");
      Child subscriber = site.start("h2", Peer.command(url));
      Peer.order(subscriber, "listen merger.plans");
      Peer.order(subscriber, "start");
      Peer.order(site.start("h1", Peer.command(url)), "send merger.plans " + payload);
      subscriber.awaitText("heard " + payload);
      // Packets reach the file in order, so this one shows that all before it are there.
      site.start("h1", List.of("bash", "-c", "echo the-end > /dev/udp/10.77.1.2/9")).awaitSuccess();
      await().until(() -> Files.readString(file, ISO_8859_1).contains("the-end"));
      capture.close();
    }

    String bytes = Files.readString(file, ISO_8859_1);
    assertThat(bytes.length()).isGreaterThan(payload.length());
    assertThat(bytes.contains("merger")).as("the topic shows").isEqualTo(!keyed);
    assertThat(bytes.contains("confidential")).as("the payload shows").isEqualTo(!keyed);
  }

  @Test
  void tsharkDecodesEveryPacketAsNormAndLanesHaveTheirOwnMarks() throws Exception {
    Site.assumeInstalled("tshark");
    String file = folder.resolve("capture.pcapng").toString();
    try (Site site = new Site(2)) {
      site.impair("loss", "h2", "10");
      site.impair("wire", "h1");
      Child capture =
          site.start("h2", List.of("dumpcap", "-i", "eth0", "-f", "udp", "-w", file))
              .awaitText("File:");
      Child subscriber =
          site.start("h2", Load.class, "sub", Lan.URL, "p9", 200, 3000).awaitText("ready");
      Child others = site.start("h2", Peer.command(Lan.URL));
      Peer.order(others, "listen *");
      site.start("h1", Load.class, "pub", Lan.URL + "?fec=1", "p0,p4,p9", 200, 3000)
          .input(new byte[0])
          .awaitSuccess();
      subscriber.awaitSuccess();
      site.signal(capture, "INT");
      capture.awaitExit();

      // Feedback goes between ports that the kernel chose, so every port is decoded as NORM.
      List<String> packets =
          site.start(
                  "h2",
                  List.of(
                      "tshark",
                      "-r",
                      file,
                      "-d",
                      "udp.port==1024-65535,norm",
                      "-T",
                      "fields",
                      "-E",
                      "separator=;",
                      "-e",
                      "_ws.col.Protocol",
                      "-e",
                      "_ws.malformed",
                      "-e",
                      "_ws.expert.message",
                      "-e",
                      "norm.type",
                      "-e",
                      "norm.flavor",
                      "-e",
                      "ip.dsfield.dscp",
                      "-e",
                      "ip.ttl"))
              .awaitSuccess()
              .out()
              .lines()
              .map(line -> line.replaceAll(REMARK_ON_A_PORT, ""))
              .toList();
      System.out.println(
          packets.stream().collect(Collectors.groupingBy(line -> line, Collectors.counting())));
      assertThat(packets).hasSizeGreaterThan(1000).allMatch(line -> line.startsWith("NORM;;;"));
      Set<String> kinds =
          packets.stream()
              .map(line -> line.substring("NORM;;;".length()))
              .collect(Collectors.toSet());
      assertThat(kinds).as("data on three lanes").contains("2;;8;1", "2;;0;1", "2;;34;1");
      assertThat(kinds)
          .as("FLUSH, probe, skip and heartbeat")
          .contains("3;1;0;1", "3;4;0;1", "3;7;0;1", "3;7;34;1");
      assertThat(kinds)
          .anyMatch(kind -> kind.startsWith("4;"))
          .anyMatch(kind -> kind.startsWith("5;"));
    }
  }
}
