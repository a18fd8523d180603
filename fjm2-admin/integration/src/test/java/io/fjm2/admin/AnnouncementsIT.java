package io.fjm2.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fjm2.api.admin.AdminToken;
import io.fjm2.api.admin.Announcement;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** A daemon behind a relay, which passes its HTTP on and keeps the announcements meant for it. */
class AnnouncementsIT {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @TempDir Path folder;
  private Admin admin;
  private HttpServer relay;
  private DatagramSocket trap;
  private volatile int daemonsPort;

  @BeforeEach
  void start() throws Exception {
    admin = Container.TOMCAT.deploy(folder, Admin.SETTINGS);
    trap = new DatagramSocket(0, LOOPBACK);
    trap.setSoTimeout(10_000);
    relay = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    relay.createContext("/", this::passOn);
    relay.start();
  }

  @AfterEach
  void stop() throws Exception {
    relay.stop(0);
    trap.close();
    admin.close();
  }

  private void passOn(HttpExchange exchange) throws IOException {
    String body = "";
    if (Admin.JSON.readTree(exchange.getRequestBody()) instanceof ObjectNode renewal) {
      daemonsPort = renewal.get("announcementPort").asInt();
      body = renewal.put("announcementPort", trap.getLocalPort()).toString();
    }
    HttpResponse<String> answer =
        admin.send(
            exchange.getRequestMethod(),
            exchange.getRequestURI().getPath(),
            BodyPublishers.ofString(body),
            Admin.AS_DAEMON);
    exchange.sendResponseHeaders(answer.statusCode(), answer.body().isEmpty() ? -1 : 0);
    exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
    exchange.close();
  }

  private void deliver(byte[] datagram) throws IOException {
    trap.send(new DatagramPacket(datagram, datagram.length, LOOPBACK, daemonsPort));
  }

  @Test
  void itWorksWithoutThemAndRefusesThoseReplayedOrAltered() throws Exception {
    Path token = Admin.tokenFile(folder);
    URI viaRelay = URI.create("http://" + Admin.HOST + ":" + relay.getAddress().getPort());
    try (var hidden = new FakeDaemon("hidden", viaRelay, token)) {
      await().until(() -> admin.state("hidden").equals("RUNNING"));
      try (var other = new FakeDaemon("other", admin.uri(), token)) {
        await().until(() -> hidden.peers.equals(List.of(other.address)));
      }
      admin.order(hidden.id, "pause");
      await().until(() -> hidden.paused && hidden.peers.isEmpty());

      byte[] genuine = new byte[Announcement.BYTES];
      trap.receive(new DatagramPacket(genuine, genuine.length));
      assertThat(Announcement.decode(genuine, AdminToken.read(token)).orElseThrow().runId())
          .isEqualTo(hidden.runId);
      byte[] altered = genuine.clone();
      altered[30]++;
      for (byte[] datagram : List.of(genuine, genuine, genuine, altered)) {
        deliver(datagram);
      }
      await()
          .untilAsserted(() ->
              assertThat(admin.daemon("hidden").get("refusals").toString())
                  .contains("\"replayed_announcement\":2", "\"altered_announcement\":1"));

      admin.order(hidden.id, "stop");
      await().until(() -> hidden.stopped);
    }
  }
}
