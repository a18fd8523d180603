package io.fjm2.system.wan;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.norm.seal.SharedKey;
import io.fjm2.system.wan.Sites.Application;
import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged daemon, on loopback. */
class DaemonTest {
  @TempDir Path folder;
  private final List<Child> children = new ArrayList<>();
  private final String lan = Urls.localhost();
  private Path key;
  private String address;

  @BeforeEach
  void prepare() throws IOException {
    key = Files.writeString(folder.resolve("wan.key"), SharedKey.generate() + " \r\n\r\n");
    address = freeAddress();
  }

  @AfterEach
  void end() {
    children.forEach(Child::close);
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + free.getLocalPort();
    }
  }

  private Child start(List<String> command) throws IOException {
    children.add(new Child(command));
    return children.get(children.size() - 1);
  }

  private Child gateway(String url, String listen, Path keyFile, String... more)
      throws IOException {
    Stream<String> usual =
        Stream.of("--lan", url, "--listen", listen, "--key-file", keyFile.toString());
    return start(Sites.daemon(Stream.concat(usual, Stream.of(more)).toArray(String[]::new)));
  }

  private Application application(String url, String name) throws IOException {
    return new Application(start(Child.java(Station.class, url, name)));
  }

  @Test
  void takesPropertiesAsPeopleSaveThemAndStopsCleanly() throws Exception {
    String otherLan = Urls.localhost();
    Path file =
        Files.writeString(
            folder.resolve("fjm2d.properties"),
            String.join(
                "\r\n",
                "\uFEFF# Zürich",
                "",
                "  LAN = " + otherLan + "  ",
                "Key-File: " + key + "\t",
                "listen=127.0.0.1:1",
                "peer=" + address + " ",
                "peer = " + freeAddress() + " , " + freeAddress(),
                "admin=",
                "name=Zürich ",
                ""));
    Child first =
        start(
            Stream.concat(
                    Stream.of(
                        "env", "JDK_JAVA_OPTIONS=-Dfile.encoding=UTF-8 -Dstderr.encoding=UTF-8"),
                    Sites.daemon("--lan", lan, "--listen", address, "--key-file", key.toString())
                        .stream())
                .toList());
    Child second =
        start(Sites.daemon("--config", file.toString(), "--listen", freeAddress()))
            .awaitText("link up");
    first.awaitText("link up: Zürich (");
    Application subscriber = application(lan, "near");
    subscriber.ask("sub t");
    application(otherLan, "far").ask("pub t 10 100");
    assertThat(subscriber.ask("await t far 10")).isEqualTo("0");

    ProcessHandle.of(second.pid()).orElseThrow().destroy();
    assertThat(second.awaitExit()).isZero();
    first.awaitText("link down");
    subscriber.process.awaitText("May have lost some messages on t");
  }

  @Test
  void secondGatewayOfOneLanIsRefusedAndNamesTheFirst() throws Exception {
    Child first = gateway(lan, address, key).awaitText("is listening");
    Child second = gateway(lan, freeAddress(), key);
    assertThat(second.awaitExit()).isEqualTo(1);
    assertThat(second.err()).contains("already has a gateway", first.pid() + "@127.0.0.1");
    assertThat(first.isAlive()).isTrue();
  }

  @Test
  void wrongKeyAndOtherSettingsAreNamedInTheLog() throws Exception {
    Child first = gateway(lan, address, key);
    Path otherKey = Files.writeString(folder.resolve("other.key"), SharedKey.generate());
    gateway(Urls.localhost(), freeAddress(), otherKey, "--peer", address);
    Child durable =
        gateway(Urls.localhost() + "?durable=true", freeAddress(), key, "--peer", address);
    first.awaitText("Refused wrong_key from 127.0.0.1:").awaitText("durable=true");
    durable.awaitText("durable=false");
    assertThat(List.of(first, durable))
        .allMatch(gateway -> gateway.isAlive() && !gateway.err().contains("link up"));
  }

  @Test
  void loneClientRidesOutRestartOfItsGateway() throws Exception {
    Child first = gateway(lan, address, key).awaitText("is listening");
    Application lone = application("fjm2://unicast?gateway=" + address + "&keyFile=" + key, "lone");
    Application near = application(lan, "near");
    assertThat(lone.ask("sub t")).isEqualTo("ok");
    near.ask("sub keeps.its.node.running");
    near.ask("pub t 10 100");
    assertThat(lone.ask("await t near 10")).isEqualTo("0");
    ProcessHandle.of(first.pid()).orElseThrow().destroy();
    first.awaitExit();
    near.ask("pub t 5 100");
    gateway(lan, address, key).awaitText("link up: client");
    near.ask("pub t 10 100");
    assertThat(lone.ask("await t near 25")).isEqualTo("5");
    lone.process.awaitText("Lost 5 messages on t");
    assertThat(application("fjm2://unicast?gateway=" + address, "keyless").ask("sub t"))
        .contains("set keyFile");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--lan LAN | 2 | keygen",
        "--lan LAN --key-file KEY --peer a:b:c! | 2 | Bad peer",
        "--lan LAN --key-file KEY.absent | 1 | Cannot read the key file",
        "--lan LAN --key-file KEY --admin http://127.0.0.1:1 --admin-token-file KEY | 1 | must never hold",
        "--lan fjm2://vm --key-file KEY | 1 | names no LAN"
      })
  void refusesToStartAndSaysWhy(String line, int exit, String reason) throws Exception {
    Child daemon =
        start(Sites.daemon(line.replace("LAN", lan).replace("KEY", key.toString()).split(" ", -1)));
    assertThat(daemon.awaitExit()).isEqualTo(exit);
    assertThat(daemon.err()).contains(reason).doesNotContain("\tat ");
  }
}
