package io.fjm2.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import io.fjm2.norm.seal.SharedKey;
import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import io.fjm2.testing.Urls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged doctor, on sound and on broken networks. */
class DoctorIT {
  private static final String GROUP = Lan.URL + "?";
  private static final String JAR = Path.of("target/fjm2.jar").toAbsolutePath().toString();

  @TempDir Path folder;

  private final List<AutoCloseable> started = new ArrayList<>();
  private Lan lan;

  private void buildLan(String faults) throws Exception {
    lan = new Lan(2);
    started.add(lan);
    lan.run("h1", faults);
  }

  /** Takes a URL in which KEY and OTHER stand for two key files. */
  private Child run(String host, String url, String... arguments) throws IOException {
    String expanded = url;
    for (String name : List.of("KEY", "OTHER")) {
      Path file = folder.resolve(name.charAt(0) + ".key");
      if (!Files.exists(file)) {
        Files.writeString(file, SharedKey.generate());
      }
      expanded = expanded.replace(name, "keyFile=" + file);
    }
    List<String> command = new ArrayList<>(Child.java("-jar", JAR));
    command.addAll(List.of(arguments));
    command.add("--url=" + expanded.replace("GROUP", GROUP).replace("MESH", "fjm2://unicast?"));
    Child child = lan == null ? new Child(command) : lan.on(host, command);
    started.add(child);
    return child;
  }

  private static List<String> problems(Child doctor) {
    return doctor.out().lines().filter(line -> line.startsWith("PROBLEM")).toList();
  }

  @AfterEach
  void endAll() throws Exception {
    for (AutoCloseable each : started) {
      each.close();
    }
  }

  @ParameterizedTest(name = "{4}")
  @Execution(CONCURRENT)
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          testnet drop h2 "ip saddr 10.77.1.1 pkttype multicast" | GROUP | GROUP | sub | one way: from this host to 10.77.1.2 | fjm2://unicast
          testnet drop h1 "ip saddr 10.77.1.2 pkttype multicast" | GROUPKEY | GROUPKEY | doctor | one way: from 10.77.1.2 to this host | fjm2://unicast
          ip link add eth1 type veth peer name end1; ip addr add 10.9.0.1/24 dev eth1; ip link set eth1 up; ip link set end1 up | GROUPinterface=eth1 | GROUP | sub | on interface eth0, not on eth1 | interface=eth0
          ip -n switch link set h2-eth0 mtu 1300 | GROUP | GROUP | sub | path MTU is too small | mtu=1280
          true | GROUPKEY | GROUPOTHER | sub | 10.77.1.2 has a different key | keyFile
          true | MESHpeers=10.77.1.2 | MESHKEY | sub | and this node has none | keyFile
          true | GROUPreceiveBuffer=8KiB | GROUP | sub | socket buffer is tiny | receiveBuffer
          true | GROUP | GROUPgroups=4 | sub | have groups=4, and this URL has groups=1 | the same
          true | GROUP | GROUPdurable=true | doctor | have durable=true, and this URL has durable=false | the same
          testnet drop h2 "udp dport 17002" | MESHpeers=10.77.1.2 | MESH | sub | No node answers at 10.77.1.2:17002 | let UDP through
          """)
  void aBrokenSetUpIsNamedWithItsRemedy(
      String faults, String url, String theirUrl, String they, String cause, String remedy)
      throws Exception {
    buildLan(faults);
    run("h2", theirUrl, they, they.equals("sub") ? "t" : "--seconds=60").awaitText("Joining");

    Child doctor = run("h1", url, "doctor");

    assertThat(doctor.awaitExit()).as(doctor.out()).isOne();
    assertThat(problems(doctor)).singleElement().asString().contains(cause);
    assertThat(doctor.out().lines())
        .anyMatch(line -> line.contains("Remedy") && line.contains(remedy));
  }

  @Test
  @Execution(CONCURRENT)
  void withoutMulticastBothDoctorsNameTheFallbackAndItDelivers() throws Exception {
    buildLan("for host in h1 h2; do testnet drop $host 'iifname eth0 pkttype multicast'; done");

    for (Child doctor : List.of(run("h1", "GROUP", "doctor"), run("h2", "GROUP", "doctor"))) {
      assertThat(doctor.awaitExit()).isOne();
      assertThat(doctor.out())
          .contains("Multicast is blocked between this host and 10.77.1.", "unicast passes")
          .contains("fjm2://unicast:17002?peers=HOST");
    }

    String fallback = "fjm2://unicast:17002?peers=10.77.1.2";
    Child sub = run("h2", fallback, "sub", "t", "--count=2").awaitText("ready");
    run("h1", fallback, "pub", "t").input("one\ntwo\n".getBytes(UTF_8)).awaitSuccess();
    assertThat(sub.awaitSuccess().out()).isEqualTo("one\ntwo\n");
  }

  @ParameterizedTest
  @Execution(CONCURRENT)
  @CsvSource({"GROUP", "fjm2://[ff12::7002]?KEY", "MESHpeers=10.77.1.2&KEY"})
  void aSoundNetworkPassesAndItsNodesAreNotDisturbed(String url) throws Exception {
    buildLan(
        "for h in h1 h2; do until ip -n $h -6 addr show eth0 | grep -q fe80; do sleep 0.1; done; done");
    Child node = run("h2", url, "sub", "t").awaitText("ready");

    Child doctor = run("h1", url, "doctor");

    assertThat(doctor.awaitExit()).as(doctor.out()).isZero();
    assertThat(doctor.out())
        .contains("passes both ways with 1 node", "Packets of 1500 bytes pass", "All agree");
    assertThat(node.err().lines().filter(line -> !line.contains("rmem_max")))
        .noneMatch(line -> line.contains("WARN"));
  }

  @Test
  @Execution(CONCURRENT)
  void aloneItChecksThisHostAndSaysWhatItCouldNot() throws Exception {
    Child alone = run("", Urls.localhost(), "doctor");
    Child expecting = run("", Urls.localhost(), "doctor", "--peer=127.0.0.1");

    assertThat(alone.awaitSuccess().out()).contains("socket buffer", "No other node was heard");
    assertThat(expecting.awaitExit()).isOne();
    assertThat(problems(expecting))
        .singleElement()
        .asString()
        .contains("Nothing is heard from 127.0.0.1");
  }
}
