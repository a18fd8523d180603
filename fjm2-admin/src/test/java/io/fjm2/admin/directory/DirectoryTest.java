package io.fjm2.admin.directory;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.admin.directory.Views.DaemonView;
import io.fjm2.admin.directory.Views.LinkView;
import io.fjm2.admin.directory.Views.State;
import io.fjm2.api.admin.Announcement;
import io.fjm2.api.admin.DaemonReport;
import io.fjm2.api.admin.Exchange;
import io.fjm2.api.admin.Lease;
import io.fjm2.api.admin.Lease.Order;
import io.fjm2.api.admin.LinkReport;
import io.fjm2.api.admin.Renewal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The directory on a clock that the test moves. It sends nothing. */
class DirectoryTest {
  private final List<Announcement> announced = new ArrayList<>();
  private final List<String> log = new ArrayList<>();
  private long nowMs;
  private long number;
  private boolean paused;
  private List<LinkReport> links = List.of();
  private final Directory directory =
      new Directory(
          Duration.ofSeconds(10), () -> nowMs, (what, to) -> announced.add(what), log::add);

  private Optional<Lease> renew(long run, String listenHost, String from) {
    DaemonReport report =
        new DaemonReport(
            run, "site", "", listenHost, 7, paused, 0, 0, nowMs * 500_000, Map.of(), links);
    return directory.renew(
        new Renewal(++number, nowMs, 9, report), Addresses.literal(from).orElseThrow());
  }

  private Lease renew(long run) {
    return renew(run, "", "192.0.2." + run).orElseThrow();
  }

  private List<String> peersOf(long run) {
    return directory.peersOf(run).orElseThrow().addresses();
  }

  @ParameterizedTest
  @CsvSource({
    "0.0.0.0, 192.0.2.2, 192.0.2.2:7",
    "'::', 2001:db8::2, [2001:db8:0:0:0:0:0:2]:7",
    "'[2001:db8::2]', '[2001:db8::2%eth0]', [2001:db8:0:0:0:0:0:2]:7",
    "10.0.0.2, 192.0.2.2, 10.0.0.2:7 192.0.2.2:7",
    "Gate.Example.com, 192.0.2.2, gate.example.com:7 192.0.2.2:7",
    // The asker's own private address, its own loopback, and no host at all.
    "10.0.0.1, 192.0.2.2, 192.0.2.2:7",
    "localhost, 192.0.2.2, 192.0.2.2:7",
    "'a b:c', 192.0.2.2, 192.0.2.2:7",
    // On the admin's host, and behind the asker's NAT.
    "198.51.100.2, 127.0.0.1, 198.51.100.2:7",
    "10.0.0.2, 192.0.2.1, 10.0.0.2:7"
  })
  void offersTheAddressesThatCanWork(String listenHost, String from, String offered) {
    renew(1, "10.0.0.1", "192.0.2.1");
    renew(2, listenHost, from);
    assertThat(peersOf(1)).containsExactly(offered.split(" "));
  }

  @Test
  void announcesEachChangeOfTheListToTheOthers() {
    long first = renew(1).listVersion();
    assertThat(renew(1).listVersion()).isEqualTo(first);
    long second = renew(2).listVersion();
    assertThat(second).isNotEqualTo(first);
    long moved = renew(2, "", "192.0.2.99").orElseThrow().listVersion();
    assertThat(announced)
        .containsExactly(new Announcement(1, 2, 1, second), new Announcement(1, 2, 2, moved));
    assertThat(peersOf(1)).containsExactly("192.0.2.99:7");
  }

  @Test
  void aLeaseRunsOutAndTakesItsOrderWithIt() {
    renew(1);
    renew(2);
    directory.give(2, Order.STOP, "operator");
    nowMs = 10_000;
    renew(1);
    assertThat(peersOf(1)).hasSize(1);
    nowMs++;
    assertThat(peersOf(1)).isEmpty();
    assertThat(directory.daemon(2).orElseThrow().daemon().state()).isEqualTo(State.LOST);
    assertThat(directory.give(2, Order.PAUSE, "operator")).isFalse();
    assertThat(log).anyMatch(line -> line.contains("has run out"));

    assertThat(renew(2).order()).isEqualTo(Order.NONE);
    assertThat(peersOf(1)).hasSize(1);
    nowMs += Duration.ofMinutes(15).toMillis();
    assertThat(directory.daemons()).isEmpty();
  }

  @Test
  void aRestartedDaemonTakesThePlaceOfItsLastRun() {
    renew(1);
    nowMs = 5000;
    renew(2, "", "192.0.2.1");
    assertThat(peersOf(2)).isEmpty();
    nowMs = 11_000;
    assertThat(directory.daemons()).extracting(DaemonView::id).containsExactly("0000000000000002");
  }

  @Test
  void aLateRenewalUndoesNeitherAGoodbyeNorALaterRenewal() {
    renew(1);
    renew(2);
    directory.deregister(2);
    renew(2);
    assertThat(peersOf(1)).isEmpty();
    number = 0;
    paused = true;
    renew(1);
    assertThat(directory.daemons())
        .extracting(DaemonView::state)
        .containsExactly(State.RUNNING, State.STOPPED);
  }

  @Test
  void anOrderIsRepeatedUntilObeyed() {
    renew(1);
    directory.give(1, Order.PAUSE, "operator");
    assertThat(announced).hasSize(1);
    assertThat(renew(1).order()).isEqualTo(Order.PAUSE);
    assertThat(renew(1).order()).isEqualTo(Order.PAUSE);
    paused = true;
    assertThat(renew(1).order()).isEqualTo(Order.NONE);
    directory.give(1, Order.STOP, "operator");
    directory.give(1, Order.RESUME, "operator");
    assertThat(renew(1).order()).isEqualTo(Order.STOP);
  }

  @Test
  void itsTablesAreBounded() {
    for (int run = 1; run <= Exchange.MAX_DAEMONS; run++) {
      renew(run);
    }
    assertThat(renew(99, "", "192.0.2.99")).isEmpty();
    for (int run = Exchange.MAX_DAEMONS + 1; run < 250; run++) {
      directory.deregister(run - 1);
      renew(run);
    }
    assertThat(directory.daemons()).hasSize(2 * Exchange.MAX_DAEMONS);
  }

  private LinkView report(long atMs, long bytes) {
    nowMs = atMs;
    links =
        List.of(
            new LinkReport(
                2, "", "", LinkReport.Transport.UDP, true, 0, bytes, 0, 0, 0, 0, 0, 0, List.of()));
    renew(1);
    return directory.link(1, 2).orElseThrow().link();
  }

  @Test
  void ratesSurviveEarlyRenewalsAndTotalsThatBeginAgain() {
    assertThat(report(0, 5000).sent().bytesPerSecond()).isZero();
    assertThat(report(1000, 6000).sent().bytesPerSecond()).isEqualTo(1000);
    assertThat(report(1001, 6500).sent().bytesPerSecond()).isEqualTo(1000);
    assertThat(report(3000, 7000).sent().bytesPerSecond()).isEqualTo(500);
    assertThat(report(4000, 10).sent().bytesPerSecond()).isZero();
    assertThat(directory.daemons().get(0).cpuCores()).isEqualTo(0.5);
  }

  @Test
  void historyKeepsTheLatestSamplesInOrder() {
    for (int second = 0; second <= 400; second++) {
      report(1000L * second, (long) second * second);
    }
    Map<String, float[]> history = directory.link(1, 2).orElseThrow().history();
    assertThat(history.get("ageSeconds")).hasSize(History.SAMPLES).startsWith(299).endsWith(0);
    assertThat(history.get("sentBytesPerSecond")).startsWith(201, 203).endsWith(797, 799);
  }
}
