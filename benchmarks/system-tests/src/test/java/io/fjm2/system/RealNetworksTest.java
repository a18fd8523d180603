package io.fjm2.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import io.fjm2.norm.seal.SharedKey;
import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import io.fjm2.testing.Peer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys, unicast, IPv6, and links, processes and clocks that do not keep still. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealNetworksTest {
  private static final String AWAIT_IPV6 =
      "until ip -6 addr show eth0 | grep -q fe80; do sleep 0.05; done";

  @TempDir Path folder;

  private Site site;

  @BeforeEach
  void buildSite() throws IOException {
    site = new Site(3);
  }

  @AfterEach
  void endSite() {
    if (site != null) {
      site.close();
    }
  }

  private String newKey() throws IOException {
    return "keyFile="
        + Files.writeString(Files.createTempFile(folder, "", ".key"), SharedKey.generate());
  }

  private Child listener(String host, List<String> command) throws IOException {
    Child peer = site.start(host, command);
    Peer.order(peer, "listen t");
    Peer.order(peer, "start");
    return peer;
  }

  /** Sends until a message gets through, since the two may have yet to find each other again. */
  private static void awaitContact(Child from, Child to, String word) {
    int[] tries = {0};
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> {
          Peer.order(from, "send t " + word + tries[0]++);
          return to.out().contains("heard " + word);
        });
  }

  private static List<String> lines(Child child, String text) {
    return child.err().lines().filter(line -> line.contains(text)).toList();
  }

  private void replace(Path file, String text) throws IOException {
    Files.move(
        Files.writeString(folder.resolve("next"), text), file, StandardCopyOption.ATOMIC_MOVE);
  }

  @Test
  @Order(1)
  @Execution(CONCURRENT)
  void anInterfaceThatIsGoneFor20SecondsReturnsWithANewIndexAndAddress() throws Exception {
    String url = Lan.URL + "?" + newKey();
    Child steady = listener("h2", Peer.command(url));
    Child moved = listener("h1", Peer.command(url + "&transport=nio"));
    Child counting =
        site.start("h1", Load.class, "sub", url + "&transport=epoll", "u", 1, 5).awaitText("ready");
    Peer.order(moved, "send t before");
    steady.awaitText("heard before");

    site.impair("unplug", "h1");
    moved.awaitText("Link down: eth0 (10.77.1.1) has gone");
    await()
        .during(Duration.ofSeconds(20))
        .atMost(Duration.ofSeconds(40))
        .until(() -> lines(moved, "Link").size() == 1);
    site.impair("plug", "h1", "10.77.1.77");

    moved.awaitText("Link up: rejoined on eth0 (10.77.1.77)");
    awaitContact(moved, steady, "outward");
    awaitContact(steady, moved, "inward");
    counting.awaitText("Link up");
    site.start("h3", Load.class, "pub", url, "u", 1, 5).input(new byte[0]).awaitSuccess();
    assertThat(counting.awaitSuccess().out()).contains("LINK_DOWNS=1", "LINK_UPS=1");
    assertThat(lines(moved, "Link")).hasSize(2);
    assertThat(moved.out() + moved.err()).doesNotContain("fault", "Cannot send");
  }

  @Test
  @Order(2)
  @Execution(CONCURRENT)
  void aSealedUnicastNodeThatWasPausedPastItsEvictionCarriesOn() throws Exception {
    String url = "fjm2://unicast?peers=10.77.1.2&" + newKey();
    Child steady = listener("h2", Peer.command(url));
    Child paused = listener("h1", Peer.command(url));
    Peer.order(paused, "send t before");

    paused.setPaused(true);
    steady.awaitText("silent for 10 s");
    Peer.order(steady, "send t missed");
    paused.setPaused(false);

    paused.awaitText("lost some messages on t");
    awaitContact(steady, paused, "inward");
    awaitContact(paused, steady, "outward");
    assertThat(paused.out() + paused.err()).doesNotContain("fault", "silent for 10 s");
  }

  @ParameterizedTest
  @Execution(CONCURRENT)
  @ValueSource(strings = {Lan.URL + "?transport=epoll", "fjm2://unicast?peers=10.77.1.2"})
  void aShortOutageWithAChangeOfAddressLosesNothing(String url) throws Exception {
    Child steady = listener("h2", Peer.command(url));
    Child moved = listener("h1", Peer.command(url));
    Peer.order(moved, "send t first");
    Peer.order(steady, "send t second");

    site.run("h1", "ip addr flush dev eth0");
    moved.tell("send t outward");
    steady.tell("send t inward");
    site.run("h1", "ip addr add 10.77.1.77/24 dev eth0");

    steady.awaitText("heard outward");
    moved.awaitText("heard inward");
    assertThat(moved.err() + steady.err())
        .doesNotContain("Lost ", "have lost", "no longer awaited");
  }

  @Test
  @Execution(CONCURRENT)
  void aNodeThatStartedBeforeItsNetworkMovesThere() throws Exception {
    site.impair("unplug", "h1");
    Child early = listener("h1", Peer.command(Lan.URL)).awaitText("host-only");

    site.impair("plug", "h1", "10.77.1.1");

    early.awaitText("Link up: rejoined on eth0");
    Peer.order(site.start("h2", Peer.command(Lan.URL)), "send t hello");
    early.awaitText("heard hello");
  }

  @ParameterizedTest
  @Execution(CONCURRENT)
  @CsvSource({"ff12::7002, nio, true", "ff15::7002, epoll, true", "ff15::7002, auto, false"})
  void anIpv6GroupWorksWithOnlyALinkLocalAddressAndOnDualStack(
      String group, String transport, boolean ipv6Only) throws Exception {
    String url =
        "fjm2://[" + group + "]?transport=" + transport + (ipv6Only ? "&interface=eth0" : "");
    for (String host : List.of("h1", "h2")) {
      site.run(host, (ipv6Only ? "ip -4 addr flush dev eth0; " : "") + AWAIT_IPV6);
    }
    site.impair("loss", "h2", "2");
    Child subscriber = site.start("h2", Load.class, "sub", url, "t", 500, 5000).awaitText("ready");
    site.start("h1", Load.class, "pub", url, "t", 500, 5000).input(new byte[0]).awaitSuccess();

    assertThat(subscriber.awaitSuccess().err()).contains("on eth0 (fe80:");
    assertThat(site.counter("h1", "Ip6FragCreates")).isZero();
  }

  @ParameterizedTest
  @Execution(CONCURRENT)
  @CsvSource({
    "ip -4 addr flush dev eth0, " + Lan.URL + ", is IPv4, fjm2://[ff12::7002]",
    "ip -6 addr flush dev eth0, fjm2://[ff12::7002]?interface=eth0, is IPv6, fjm2://239.255.70.2"
  })
  void aGroupOfTheWrongFamilyIsRefusedAndNotMovedToLoopback(
      String change, String url, String cause, String remedy) throws Exception {
    site.run("h1", AWAIT_IPV6 + "; " + change);

    Child program = site.start("h1", Load.class, "pub", url, "t", 1, 1).input(new byte[0]);

    assertThat(program.awaitExit()).isNotZero();
    assertThat(program.err()).contains(cause, "but eth0 has no", remedy).doesNotContain("Joining");
  }

  @Test
  @Execution(CONCURRENT)
  void aRefusedJoinNamesTheMembershipLimit() throws Exception {
    site.run("h1", "sysctl -qw net.ipv4.igmp_max_memberships=0");

    Child program = site.start("h1", Load.class, "pub", Lan.URL, "t", 1, 1).input(new byte[0]);

    assertThat(program.awaitExit()).isNotZero();
    assertThat(program.err()).contains("membership limit", "net.ipv4.igmp_max_memberships");
  }

  @ParameterizedTest
  @Execution(CONCURRENT)
  @ValueSource(strings = {"nio", "epoll"})
  void withAKeyTheFirstMessageArrivesThroughLossWhereUnicastIsBlocked(String transport)
      throws Exception {
    String url = Lan.URL + "?transport=" + transport + "&" + newKey();
    for (String host : List.of("h1", "h2")) {
      site.impair("loss", host, "5");
      site.impair("drop", host, "pkttype host");
    }
    Child subscriber = site.start("h2", Load.class, "sub", url, "t", 200, 5000).awaitText("ready");
    Child publisher = site.start("h1", Load.class, "pub", url, "t", 200, 5000).input(new byte[0]);

    assertThat(publisher.awaitSuccess().err()).doesNotContain("GSO was refused");
    assertThat(subscriber.awaitSuccess().out()).doesNotContain("loss");
    assertThat(site.counter("h1", "IpFragCreates")).isZero();
  }

  @ParameterizedTest
  @Execution(CONCURRENT)
  @ValueSource(strings = {Lan.URL + "?", "fjm2://unicast?peers=10.77.1.1&"})
  void aWrongOrMissingKeyIsLoggedOnBothSidesAndNothingPasses(String domain) throws Exception {
    Child keyed = listener("h1", Peer.command(domain + newKey()));
    Child wrong = listener("h2", Peer.command(domain + newKey()));
    Child bare = listener("h3", Peer.command(domain));

    Peer.order(keyed, "send t secret");
    Peer.order(wrong, "send t forged");
    Peer.order(bare, "send t forged");

    keyed.awaitText("10.77.1.2 has a different key").awaitText("10.77.1.3 has no key");
    wrong.awaitText("10.77.1.1 has a different key");
    bare.awaitText("10.77.1.1 seals its traffic with a key, and this node has none");
    assertThat(lines(keyed, "10.77.1.2")).hasSizeLessThan(4);
    assertThat(keyed.out()).doesNotContain("heard forged");
    assertThat(wrong.out() + bare.out()).doesNotContain("heard secret");
  }

  @Test
  @Execution(CONCURRENT)
  void withoutMulticastNodesFindEachOtherFromOneNameWhoseAddressesChange() throws Exception {
    for (int host = 1; host <= 3; host++) {
      site.run("h" + host, "ip addr add fd77::" + host + "/64 dev eth0 nodad");
      site.impair("loss", "h" + host, "2");
      site.impair("drop", "h" + host, "pkttype multicast");
    }
    Path hosts = Files.writeString(folder.resolve("hosts"), "10.77.1.99 seeds\n");
    List<String> named = new ArrayList<>(Peer.command("fjm2://unicast?peers=seeds,missing"));
    named.addAll(1, List.of("-Djdk.net.hosts.file=" + hosts, "-Dsun.net.inetaddr.ttl=0"));
    Child seed = listener("h1", Peer.command("fjm2://unicast"));
    Child neighbour = listener("h1", Peer.command("fjm2://unicast?transport=nio"));
    Child early = listener("h2", named).awaitText("The seed missing has no address");

    replace(hosts, "10.77.1.99 seeds\nfd77::1 seeds\n");
    awaitContact(early, neighbour, "found");

    Peer.order(site.start("h3", named), "send t first");
    for (Child subscriber : List.of(seed, neighbour, early)) {
      subscriber.awaitText("heard first");
    }
  }

  @Test
  @Execution(CONCURRENT)
  void stepsOfTheWallClockEvictNobodyAndLoseNothing() throws Exception {
    String library = site.run("h1", "ls /usr/lib/*/faketime/libfaketimeMT.so.1 || true").strip();
    assumeTrue(!library.isEmpty(), "needs libfaketime");
    Path offset = Files.writeString(folder.resolve("offset"), "+0");
    String url = Lan.URL + "?" + newKey();
    List<String> faked =
        List.of(
            "env",
            "LD_PRELOAD=" + library,
            "FAKETIME_TIMESTAMP_FILE=" + offset,
            "FAKETIME_NO_CACHE=1",
            "FAKETIME_DONT_FAKE_MONOTONIC=1",
            "FAKETIME_FORCE_MONOTONIC_FIX=0");
    List<String> command = new ArrayList<>(Peer.command(url));
    command.addAll(
        1,
        List.of(
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat='year' y"));
    Child steady = listener("h2", Peer.command(url));
    Child stepping = listener("h1", Stream.concat(faked.stream(), command.stream()).toList());

    for (String step : List.of("+3650d", "-3650d")) {
      replace(offset, step);
      Peer.order(stepping, "send t out" + step);
      Peer.order(steady, "send t in" + step);
      steady.awaitText("heard out" + step);
      stepping.awaitText("heard in" + step);
    }
    // A timer that ran on the wall clock would now be twenty years from noticing this.
    site.run("h1", "ip link set eth0 down");

    stepping.awaitText("Link down");
    assertThat(lines(stepping, "Link down").get(0).split(" ", -1)[1])
        .as("the year that the process believed in")
        .isLessThan(lines(stepping, "Joining").get(0).split(" ", -1)[1]);
    assertThat(stepping.err() + steady.err())
        .doesNotContain("Lost ", "have lost", "no longer awaited");
  }
}
