package io.fjm2.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fjm2.testing.Child;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** FJM2's NORM against NRL's, and against itself for the FEC id that NRL lacks. */
class InteropTest {
  private static final Path NRL_PEER = Path.of("target", "nrl-peer").toAbsolutePath();

  private static boolean built;

  static Stream<Arguments> cases() {
    return Stream.of("nrl fjm2 129", "fjm2 nrl 129", "nrl fjm2 5", "fjm2 nrl 5", "fjm2 fjm2 0")
        .map(pair -> pair.split(" "))
        .flatMap(pair ->
            Stream.of("stream", "objects")
                .flatMap(kind ->
                    Stream.of(0, 10)
                        .map(loss -> Arguments.of(pair[0], pair[1], pair[2], kind, loss))));
  }

  private static Child start(Site site, String host, String implementation, String... arguments)
      throws Exception {
    List<String> all =
        Stream.concat(Stream.of(arguments), Stream.of("239.255.70.3", "17003")).toList();
    if (implementation.equals("fjm2")) {
      return site.start(host, NormPeer.class, all.toArray());
    }
    if (!built) {
      assumeTrue(Files.exists(Path.of("/usr/include/normApi.h")), "needs libnorm-dev");
      Site.assumeInstalled("c++");
      site.start(
              host,
              List.of(
                  "c++",
                  "-x",
                  "c++",
                  "-Wall",
                  "-Wextra",
                  "-Werror",
                  "-o",
                  NRL_PEER.toString(),
                  Path.of("src/test/c/nrl-peer.c").toAbsolutePath().toString(),
                  "-lnorm"))
          .awaitSuccess();
      built = true;
    }
    return site.start(host, Stream.concat(Stream.of(NRL_PEER.toString()), all.stream()).toList());
  }

  @ParameterizedTest(name = "{0} to {1}, FEC id {2}, {3}, {4}% loss")
  @MethodSource("cases")
  void bytesArriveExactly(String from, String to, String fecId, String kind, int loss)
      throws Exception {
    try (Site site = new Site(2)) {
      site.impair("wire", "h2");
      site.impair("loss", "h1", String.valueOf(loss));
      site.impair("loss", "h2", String.valueOf(loss));
      // NORM_DATA with this FEC id and a symbol id past the 32 source symbols of a block.
      String symbol = fecId.equals("129") ? "@th,240,16" : "@th,216,8";
      site.run(
          "h2",
          "nft add table ip parity; nft 'add chain ip parity in { type filter hook input priority 0; }';"
              + " nft add rule ip parity in meta l4proto udp @th,64,8 0x12 @th,168,8 "
              + fecId
              + " "
              + symbol
              + " '>=' 32 counter");

      Child receiver = start(site, "h2", to, "receive", kind, fecId).awaitText("ready");
      start(site, "h1", from, "send", kind, fecId).awaitSuccess();
      receiver.awaitText("checked").input(new byte[0]).awaitSuccess();

      boolean paritySeen =
          !site.run("h2", "nft list table ip parity").contains("counter packets 0 ");
      if (loss > 0) {
        assertThat(paritySeen).as("parity on the wire").isEqualTo(!fecId.equals("0"));
      }
    }
  }
}
