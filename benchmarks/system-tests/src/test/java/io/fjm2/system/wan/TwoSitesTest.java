package io.fjm2.system.wan;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same two sites, on either kind of host. */
class TwoSitesTest {
  @TempDir Path folder;

  @Test
  void onNamespaces() throws IOException {
    shareTopics(new Namespaces());
  }

  @Test
  void onDocker() throws IOException {
    shareTopics(new Containers(folder));
  }

  private void shareTopics(Hosts hosts) throws IOException {
    try (Sites sites = new Sites(hosts, folder)) {
      Child listening = sites.gateway('a');
      Child dialing = sites.gateway('b', "--peer", "10.77.0.1:17003");
      Sites.Application near = sites.application("a1");
      Sites.Application far = sites.application("b1");
      listening.awaitText("link up: site-b");
      dialing.awaitText("link up: site-a");

      near.ask("sub prices.>");
      far.ask("sub prices.usd");
      near.ask("pub prices.usd 20000 100");
      far.ask("pub prices.eur 50 100000");
      assertThat(far.ask("await prices.usd a1 20000")).isEqualTo("0");
      assertThat(near.ask("await prices.usd a1 20000")).isEqualTo("0");
      assertThat(near.ask("await prices.eur b1 50")).isEqualTo("0");
      assertThat(near.process.out() + far.process.out()).doesNotContain("loss");
    }
  }
}
