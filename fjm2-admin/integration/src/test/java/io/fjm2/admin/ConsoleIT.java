package io.fjm2.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.admin.LinkReport;
import io.fjm2.api.admin.LinkReport.Transport;
import io.fjm2.api.admin.TopicReport;
import io.fjm2.api.admin.TopicReport.Direction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in Chromium, on a network that is larger and odder than real daemons could give. */
class ConsoleIT {
  private static final String MARKUP = "<img src=x onerror=document.title='run'>";
  private static final List<String> NAMES =
      List.of(
          MARKUP,
          "Amsterdam",
          "Chicago",
          "Dublin \u202Eevil\n",
          "Frankfurt",
          "London",
          "Mumbai" + "\u0301".repeat(40),
          "New York",
          "São Paulo",
          "Sydney",
          "W".repeat(300),
          "Zürich");

  @TempDir Path folder;
  private final List<FakeDaemon> daemons = new ArrayList<>();
  private final long startMs = System.currentTimeMillis();

  @AfterEach
  void stopDaemons() {
    daemons.forEach(FakeDaemon::close);
  }

  /** Site 1 reaches the others over TCP, 2 to 5 is lossy, and 4 to 9 is down. */
  private LinkReport link(int from, int to) {
    FakeDaemon peer = daemons.get(to);
    long ms = System.currentTimeMillis() - startMs;
    long sent = ms * (from * 7 + to * 3) * 10;
    long received = ms * (to * 7 + from * 3) * 10;
    return new LinkReport(
        peer.runId,
        peer.name,
        peer.address,
        from == 1 || to == 1 ? Transport.TCP : Transport.UDP,
        !(from * to == 36 && from + to == 13),
        1400,
        sent,
        received,
        sent / 100,
        received / 100,
        ms,
        from == 2 && to == 5 ? ms / 20 : 0,
        9000L * (from + to),
        List.of(
            new TopicReport(MARKUP, Direction.SENT, sent / 100, sent),
            new TopicReport("long.".repeat(60), Direction.RECEIVED, received / 100, received)));
  }

  private void startDaemons(Admin admin) throws Exception {
    for (String name : NAMES) {
      daemons.add(new FakeDaemon(name, admin.uri(), Admin.tokenFile(folder)));
    }
    for (FakeDaemon daemon : daemons) {
      daemon.links =
          () ->
              daemons.stream()
                  .filter(peer -> peer != daemon)
                  .map(peer -> link(daemons.indexOf(daemon), daemons.indexOf(peer)))
                  .toList();
    }
  }

  @Test
  void showsTwelveSitesAndKeepsTheirNamesText() throws Exception {
    try (Browser browser = new Browser(folder);
        Admin admin = Container.TOMCAT.deploy(folder, Admin.SETTINGS)) {
      browser.open(admin);
      browser.signIn("a wrong one");
      browser.awaitText("#login-problem", "The password is wrong.");
      browser.photograph("login");
      browser.signIn(Admin.PASSWORD);
      browser.awaitText("#welcome", "No gateway has registered yet", "--admin " + admin.uri());
      browser.awaitText("#refusals", "wrong password");
      browser.photograph("empty");

      startDaemons(admin);
      browser.awaitText("#verdict", "1 link down · 1 link lossy");
      browser.awaitCount("#map .site", 12);
      browser.awaitCount("#map .link", 66);
      browser.awaitCount("#map .link.dashed", 11);
      browser.awaitText("#links tbody tr", "Frankfurt", "Sydney", "down");
      browser.awaitText("#sites", MARKUP, "Dublin \uFFFDevil\uFFFD", "20 MiB of 64 MiB", "25%");

      FakeDaemon hostile = daemons.get(0);
      browser.click("#links tr[data-select='%s-%s']".formatted(hostile.id, daemons.get(10).id));
      browser.awaitText("#detail", "Round trip", "90 ms", "Loss");
      browser.awaitText("#topics", MARKUP, "long.long.");
      browser.awaitCount("#detail .line", 5);
      browser.photograph("twelve-light");

      browser.click("#map .site[data-select='%s'] .core".formatted(hostile.id));
      browser.awaitText("#detail", MARKUP, "CPU", "Heap", hostile.id);
      browser.setScheme("dark");
      browser.click("[data-site='%s'][data-order=stop]".formatted(hostile.id));
      browser.awaitText("#confirm", "Stop", MARKUP);
      browser.click("#confirm-no");
      browser.photograph("twelve-dark");
      assertThat(hostile.stopped).isFalse();
      browser.awaitCount("main img, dialog img", 0);
      assertThat(browser.run("return document.title")).isEqualTo("FJM2 admin");

      browser.resize(400, 1500);
      browser.click("#links tbody tr .pill");
      browser.awaitText("#detail", "Frankfurt", "down");
      assertThat(browser.run("return document.body.scrollWidth <= innerWidth"))
          .as("the page fits a telephone")
          .isEqualTo(true);
      browser.photograph("twelve-narrow");

      browser.click("#sign-out");
      browser.awaitText("#login", "Sign in");
      assertThat(browser.errors()).isEmpty();
    }
  }
}
