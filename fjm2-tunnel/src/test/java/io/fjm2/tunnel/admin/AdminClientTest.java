package io.fjm2.tunnel.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fjm2.api.admin.AdminToken;
import io.fjm2.api.admin.Announcement;
import io.fjm2.api.admin.DaemonReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against a scripted admin. The admin's own tests run it against the real one. */
class AdminClientTest implements Managed {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final long RUN = 7;
  private static final Answer LEASE = new Answer(200, "{\"listVersion\":1,\"order\":\"NONE\"}");

  private record Answer(int status, String body) {}

  @TempDir Path folder;
  private final PrintStream realErr = System.err;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final List<String> renewals = new CopyOnWriteArrayList<>();
  private final List<String> events = new CopyOnWriteArrayList<>();
  private volatile Answer answer = LEASE;
  private HttpServer admin;
  private URI uri;
  private Path tokenFile;
  private AdminClient client;
  private long announcements;

  @BeforeEach
  void startAdmin() throws IOException {
    System.setErr(new PrintStream(log, true, UTF_8));
    tokenFile = Files.writeString(folder.resolve("token"), "0123456789abcdef\n");
    admin = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    admin.createContext("/", this::serve);
    admin.start();
    uri = URI.create("http://127.0.0.1:" + admin.getAddress().getPort() + "/admin/");
  }

  @AfterEach
  void stopAll() {
    if (client != null) {
      client.close();
    }
    admin.stop(0);
    System.setErr(realErr);
  }

  private void serve(HttpExchange exchange) throws IOException {
    Answer reply = answer;
    switch (exchange.getRequestMethod()) {
      case "POST" -> renewals.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      case "GET" -> reply = new Answer(200, "{\"version\":1,\"addresses\":[\"b:1\"],\"later\":0}");
      default -> events.add("goodbye to " + exchange.getRequestURI());
    }
    exchange.getResponseHeaders().add("Content-Type", "text/plain");
    exchange.getResponseHeaders().add("Location", uri + "elsewhere");
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(reply.status(), 0);
    exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
    exchange.close();
  }

  @Override
  public DaemonReport report() {
    return new DaemonReport(RUN, "a", "", "", 1, false, 0, 0, 0, Map.of("own", 3L), List.of());
  }

  @Override
  public void setPeers(List<String> hostPorts) {
    events.add("peers " + hostPorts);
  }

  @Override
  public void setPaused(boolean paused) {
    events.add("paused " + paused);
  }

  @Override
  public void stop() {
    events.add("stop");
  }

  private void start() throws IOException {
    client = AdminClient.start(uri, tokenFile, this);
    await().until(() -> !renewals.isEmpty());
  }

  private void send(byte[] datagram) throws IOException {
    int port = Integer.parseInt(renewals.get(0).replaceAll(".*announcementPort\":(\\d+).*", "$1"));
    try (DatagramSocket socket = new DatagramSocket(0, LOOPBACK)) {
      socket.send(new DatagramPacket(datagram, datagram.length, LOOPBACK, port));
    }
  }

  private void announce() throws IOException {
    send(new Announcement(RUN, 1, ++announcements, 1).encode(AdminToken.read(tokenFile)));
  }

  /** Without announcements that work, more than ten would not come in time. */
  private void awaitRenewals(int count) {
    int wanted = renewals.size() + count;
    await()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> {
          announce();
          return renewals.size() >= wanted;
        });
  }

  private List<String> logged(String text) {
    return log.toString(UTF_8).lines().filter(line -> line.contains(text)).toList();
  }

  @Test
  void renewsWhenAnnouncedToAndFetchesOnlyAStaleList() throws IOException {
    start();
    awaitRenewals(15);
    client.close();
    assertThat(events)
        .containsExactly("peers [b:1]", "goodbye to /admin/directory/v1/0000000000000007");
    await()
        .untilAsserted(() ->
            assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .doesNotContain("fjm2d-admin", "fjm2d-announcements"));
  }

  @Test
  void refusesCountsAndLogsBadAnnouncements() throws IOException {
    start();
    AdminToken token = AdminToken.read(tokenFile);
    byte[] genuine = new Announcement(RUN, 1, ++announcements, 1).encode(token);
    send(genuine);
    send(genuine);
    send(new Announcement(RUN + 1, 9, 9, 1).encode(token));
    send(new Announcement(RUN, 9, 9, 1).encode(AdminToken.parse("another-admins-token", "")));
    send(new byte[0]);
    send(new byte[9000]);
    awaitRenewals(3);
    await()
        .untilAsserted(() ->
            assertThat(renewals.get(renewals.size() - 1))
                .contains(
                    "{\"altered_announcement\":1,\"malformed_announcement\":2,\"own\":3,"
                        + "\"replayed_announcement\":2}"));
    for (String reason : List.of("altered", "malformed", "replayed")) {
      assertThat(logged("Refused " + reason + "_announcement from 127.0.0.1")).hasSize(1);
    }
  }

  @Test
  void logsEachTroubleOnceAndRecovers() throws IOException {
    answer = new Answer(401, "The token is\nwrong.");
    start();
    awaitRenewals(3);
    for (Answer odd :
        List.of(
            new Answer(302, ""),
            new Answer(200, "<html>"),
            new Answer(200, "null"),
            new Answer(200, "{}"),
            new Answer(200, LEASE.body() + " ".repeat(70_000)))) {
      answer = odd;
      awaitRenewals(3);
    }
    assertThat(events).isEmpty();
    assertThat(logged("HTTP 401: The token is?wrong.")).hasSize(1);
    assertThat(logged("it redirects to " + uri + "elsewhere")).hasSize(1);
    assertThat(logged("this is not the admin's answer")).hasSize(1);

    answer = LEASE;
    await().until(() -> !logged("Registered with the admin").isEmpty());
    admin.stop(0);
    await()
        .during(Duration.ofMillis(300))
        .until(() -> {
          announce();
          return logged("Cannot reach the admin").size() == 1;
        });
    assertThat(events).containsExactly("peers [b:1]");
  }

  @Test
  void stopsOnceHoweverOftenItIsTold() throws IOException {
    answer = new Answer(200, "{\"listVersion\":1,\"order\":\"STOP\"}");
    start();
    awaitRenewals(4);
    await().untilAsserted(() -> assertThat(events).containsExactly("stop"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost:8080",
        "/admin",
        "ftp://localhost",
        "http://localhost/?a",
        "http://localhost:99999"
      })
  void refusesABadUrl(String url) {
    assertThatIOException()
        .isThrownBy(() -> AdminClient.start(URI.create(url), tokenFile, this))
        .withMessageContaining("give one like https://");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "too-short", "two-tokens-each-of-which\nwould-be-long-enough"})
  void refusesABadTokenFile(String text) throws IOException {
    Files.writeString(tokenFile, text);
    assertThatIOException()
        .isThrownBy(() -> AdminClient.start(uri, tokenFile, this))
        .withMessageContainingAll(tokenFile + " holds no token", "keygen");
    assertThatIOException()
        .isThrownBy(() -> AdminClient.start(uri, folder.resolve("missing"), this))
        .withMessageContainingAll("Cannot read the token file", "NoSuchFile");
  }
}
