package io.fjm2.system.wan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.admin.TomcatProcess;
import io.fjm2.race.worker.DelayLine;
import io.fjm2.system.wan.Sites.Application;
import io.fjm2.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

class WanTest {
  private static final String TO_A = "10.77.0.1:17003";
  private static final String TO_MIDDLE = "10.77.0.100:17003";

  @TempDir Path folder;
  private Sites sites;

  @BeforeEach
  void build() throws IOException {
    sites = new Sites(new Namespaces(), folder);
  }

  @AfterEach
  void end() {
    if (sites != null) {
      sites.close();
    }
  }

  private static long count(Child child, String text) {
    return child.err().lines().filter(line -> line.contains(text)).count();
  }

  private long sentToWan(String gateway) throws Exception {
    return Long.parseLong(sites.run(gateway, "cat /sys/class/net/wan0/statistics/tx_bytes"));
  }

  /** Joins a and b over a 50 ms round trip; returns b's gateway. */
  private Child joinAcrossDelay() throws IOException {
    sites.start("admin", Child.java(DelayLine.class, "50", "10.77.0.1", "10.77.0.2", "17003"));
    Child listening = sites.gateway('a');
    Child dialing = sites.gateway('b', "--peer", TO_MIDDLE);
    listening.awaitText("link up");
    return dialing.awaitText("link up");
  }

  @Test
  void threeSitesFindEachOtherThroughTheAdminAndShareOnlyWhatIsWanted() throws Exception {
    String token = "a-token-for-the-test";
    Path war = Path.of(System.getProperty("fjm2.root"), "fjm2-admin/target/fjm2-admin.war");
    sites
        .start(
            "admin",
            TomcatProcess.command(
                TomcatProcess.program(
                    war,
                    "10.77.0.100",
                    8080,
                    folder.resolve("tomcat"),
                    "token=" + token,
                    "password=a-password-for-the-test")))
        .awaitText("serving");
    String tokenFile = Files.writeString(folder.resolve("token"), token).toString();
    List<Child> gateways = new ArrayList<>();
    for (char site = 'a'; site <= 'c'; site++) {
      gateways.add(
          sites.gateway(
              site,
              "--admin",
              "http://10.77.0.100:8080/fjm2-admin",
              "--admin-token-file",
              tokenFile));
    }
    gateways.forEach(gateway -> gateway.awaitText("is listening"));
    await()
        .atMost(Duration.ofSeconds(40))
        .until(() -> gateways.stream().allMatch(gateway -> count(gateway, "link up") == 2));

    List<Application> all =
        List.of(sites.application("a1"), sites.application("b1"), sites.application("c1"));
    for (Application one : all) {
      one.ask("sub everyone");
    }
    for (Application one : all) {
      one.ask("pub everyone 5000 300");
    }
    for (Application one : all) {
      for (String from : List.of("a1", "b1", "c1")) {
        assertThat(one.ask("await everyone " + from + " 5000")).isEqualTo("0");
      }
    }

    Application neighbour = sites.application("a2");
    neighbour.ask("sub local");
    all.get(1).ask("sub once");
    sites.application("b2").ask("sub once");
    long before = sentToWan("ga");
    all.get(0).ask("pub local 200 100000");
    assertThat(neighbour.ask("await local a1 200")).isEqualTo("0");
    assertThat(sentToWan("ga") - before).as("upkeep, but not one message").isLessThan(100_000);
    all.get(0).ask("pub once 100 100000");
    assertThat(sentToWan("ga") - before).isBetween(10_000_000L, 13_000_000L);
    assertThat(all).noneMatch(one -> one.process.out().contains("loss"));
  }

  @Test
  void replyFindsTemporaryDestinationFromNewNodeAtAnotherSite() throws Exception {
    joinAcrossDelay();
    Application server = sites.application("b1");
    server.ask("serve questions");
    assertThat(sites.application("a1").ask("request questions")).isEqualTo("reply from b1");
    await()
        .atMost(Duration.ofSeconds(20))
        .until(() -> server.ask("reply").contains("InvalidDestination"));
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void outagesLoseNothingOrSayWhatAndLocalTopicsGoOn() throws Exception {
    Child dialing = joinAcrossDelay();
    Application publisher = sites.application("a1");
    Application near = sites.application("a2");
    Application far = sites.application("b1");
    near.ask("sub local");
    far.ask("sub t");
    publisher.ask("pace local 100 100");
    publisher.ask("pace t 2000 1000");
    far.ask("more t a1");

    sites.run("ga", "ip link set wan0 down; sleep 5; ip link set wan0 up");
    assertThat(far.ask("await t a1 " + (Long.parseLong(publisher.ask("sent t")) + 100)))
        .isEqualTo("0");
    assertThat(far.process.out()).doesNotContain("loss");

    sites.run("ga", "ip link set wan0 down; sleep 12; ip link set wan0 up");
    long missing = Long.parseLong(far.ask("more t a1"));
    assertThat(missing).isPositive();
    await().until(() -> Long.parseLong(far.ask("lost")) == missing);

    dialing.close();
    sites.gateway('b', "--peer", TO_MIDDLE).awaitText("link up");
    publisher.ask("halt");
    publisher.ask("pub t 1 100");
    long missingInAll = Long.parseLong(far.ask("await t a1 " + publisher.ask("sent t")));
    assertThat(missingInAll).isGreaterThan(missing);
    await().until(() -> Long.parseLong(far.ask("lost")) == missingInAll);
    assertThat(far.process.out()).containsPattern("Lost \\d+ messages on t from \\d+@10.77.1.1#");

    assertThat(near.ask("await local a1 " + publisher.ask("sent local"))).isEqualTo("0");
    assertThat(Long.parseLong(near.ask("pause local a1")))
        .as("far less than any outage")
        .isLessThan(2000);
  }

  @Test
  void siteBehindNatGetsMessageLargerThanTheGatewaysHeapsOverNarrowPath() throws Exception {
    // Only the middle host reaches a, and it hides b behind its own address.
    sites.run(
        "admin",
        """
        sysctl -qw net.ipv4.ip_forward=1 net.ipv4.conf.all.send_redirects=0 net.ipv4.conf.wan0.send_redirects=0
        "$0" wire admin
        nft add table ip path
        nft 'add chain ip path out { type nat hook postrouting priority 100; }'
        nft add rule ip path out masquerade random
        nft 'add chain ip path narrow { type filter hook forward priority 0; }'
        nft add rule ip path narrow meta length gt 1280 drop
        """);
    sites.run("gb", "ip route add 10.77.0.1/32 via 10.77.0.100");
    Child listening = sites.optimisedGateway('a');
    Child dialing = sites.optimisedGateway('b', "--peer", TO_A);
    String large = "&maxMessageSize=128MiB";
    Application publisher = sites.application("a1", Sites.lan('a') + large);
    Application subscriber = sites.application("b1", Sites.lan('b') + large);
    listening.awaitText("link up: site-b (10.77.0.100:");
    dialing.awaitText("by UDP, with packets of 1252 bytes");
    subscriber.ask("sub t");
    publisher.ask("pub t 1 80000000");
    assertThat(subscriber.ask("await t a1 1")).isEqualTo("0");
    assertThat(List.of(listening, dialing))
        .allMatch(gateway -> gateway.isAlive() && !gateway.err().contains("WARN"));
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void gatewayAndLoneClientUseTcpWhereUdpIsBlocked() throws Exception {
    sites.run(
        "ga",
        """
        nft add table inet wall
        nft 'add chain inet wall in { type filter hook input priority 0; }'
        nft add rule inet wall in iifname wan0 meta l4proto udp drop
        """);
    Child listening = sites.gateway('a').awaitText("is listening");
    Child dialing = sites.gateway('b', "--peer", TO_A);
    Application lone =
        sites.application("admin", "fjm2://unicast?gateway=" + TO_A + "&keyFile=" + sites.keyFile);
    Application near = sites.application("a1");
    Application far = sites.application("b1");
    dialing.awaitText("link up: site-a (" + TO_A + ") by TCP");
    listening.awaitText("link up: site-b");
    for (Application one : List.of(lone, near, far)) {
      assertThat(one.ask("sub t")).isEqualTo("ok");
    }
    lone.ask("pub t 5000 1000");
    far.ask("pub t 5000 1000");
    for (Application one : List.of(lone, near, far)) {
      assertThat(one.ask("await t admin 5000")).isEqualTo("0");
      assertThat(one.ask("await t b1 5000")).isEqualTo("0");
    }
  }
}
