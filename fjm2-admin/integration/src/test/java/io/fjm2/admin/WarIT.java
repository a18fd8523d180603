package io.fjm2.admin;

import static io.fjm2.admin.Admin.AS_DAEMON;
import static io.fjm2.admin.Admin.AS_MONITOR;
import static io.fjm2.admin.Admin.JSON;
import static io.fjm2.admin.Admin.OWN_HEADER;
import static io.fjm2.admin.Admin.PASSWORD;
import static io.fjm2.admin.Admin.basic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.admin.DaemonReport;
import io.fjm2.api.admin.Exchange;
import io.fjm2.api.admin.LinkReport;
import io.fjm2.api.admin.Renewal;
import io.fjm2.api.admin.TopicReport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The packaged WAR over HTTP, in each container. */
@ParameterizedClass
@EnumSource(Container.class)
class WarIT {
  private static final Logger LOGGER = Logger.getLogger("io.fjm2.admin");
  private static final List<String> LOG = new CopyOnWriteArrayList<>();
  private static final String ID = "0000000000000007";
  private static final String OWN = Exchange.PATH + ID;

  @TempDir static Path shared;
  private static Admin admin;

  @Parameter Container container;
  @TempDir Path folder;

  @BeforeParameterizedClassInvocation
  static void deploy(Container container) throws Exception {
    LOG.clear();
    LOGGER.setFilter(record -> LOG.add(record.getMessage()));
    admin = container.deploy(shared, Admin.SETTINGS);
  }

  @AfterParameterizedClassInvocation
  static void undeployLeavesNoThread() throws Exception {
    admin.close();
    await()
        .untilAsserted(() ->
            assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getContextClassLoader)
                .noneMatch(loader -> String.valueOf(loader).matches("(?is).*webapp.*")));
  }

  static String renewal(long runId, long number, String name) throws IOException {
    TopicReport topic = new TopicReport("a.b", TopicReport.Direction.SENT, number, 100 * number);
    LinkReport link =
        new LinkReport(
            1,
            name,
            "b:1",
            LinkReport.Transport.UDP,
            true,
            1400,
            1000 * number,
            0,
            10 * number,
            0,
            100 * number,
            number,
            50_000,
            List.of(topic));
    return JSON.writeValueAsString(
        new Renewal(
            number,
            1000 * number,
            0,
            new DaemonReport(
                runId, name, "fjm2://vm", "", 0, false, 1, 2, 3, Map.of("x", 4L), List.of(link))));
  }

  private static void assertAnswer(HttpResponse<String> response, int status, String text) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.body()).contains(text);
  }

  @Test
  void daemonsLearnOfEachOtherAndObey() throws Exception {
    Path token = Admin.tokenFile(folder);
    try (var a = new FakeDaemon("a", admin.uri(), token);
        var b = new FakeDaemon("b", admin.uri(), token);
        var c = new FakeDaemon("c", admin.uri(), token)) {
      await()
          .untilAsserted(() -> {
            assertThat(a.peers).containsExactlyInAnyOrder(b.address, c.address);
            assertThat(b.peers).containsExactlyInAnyOrder(a.address, c.address);
            assertThat(c.peers).containsExactlyInAnyOrder(a.address, b.address);
          });
      admin.order(a.id, "pause");
      await().until(() -> a.paused && admin.state("a").equals("PAUSED"));
      assertThat(b.paused).isFalse();
      admin.order(a.id, "resume");
      await().until(() -> !a.paused && admin.state("a").equals("RUNNING"));
      admin.order(c.id, "stop");
      await().until(() -> c.stopped && admin.state("c").equals("STOPPED"));
      await().until(() -> a.peers.equals(List.of(b.address)));
      assertThat(admin.daemon("a").get("refusals").valueStream()).allMatch(n -> n.asInt() == 0);
      assertThat(LOG).anyMatch(line -> line.matches("The operator at .* asked \"c\" .* to stop"));
    }
  }

  @Test
  void aReportTooLargeLosesTopicsAndKeepsItsLease() throws Exception {
    List<TopicReport> topics =
        IntStream.range(0, 60)
            .mapToObj(i -> new TopicReport(i + "語".repeat(400), TopicReport.Direction.SENT, 1, 1))
            .toList();
    List<LinkReport> links =
        IntStream.range(0, 30)
            .mapToObj(i ->
                new LinkReport(
                    i, "", "", LinkReport.Transport.TCP, true, 0, 0, 0, 0, 0, 0, 0, 0, topics))
            .toList();
    try (var large = new FakeDaemon("large", admin.uri(), Admin.tokenFile(folder))) {
      large.links = () -> links;
      await().until(() -> admin.daemon("large").path("links").size() == 30);
      assertThat(admin.read("daemons/" + large.id + "/links/" + ID).get("topics")).hasSize(12);
    }
  }

  @Test
  void totalsBecomeRatesAndNamesStayText() throws IOException {
    String name = "x\"} 1\nfjm2_forged{a=\"\\";
    String id = "00000000000000aa";
    for (int number = 1; number <= 2; number++) {
      assertAnswer(admin.post(Exchange.PATH + id, renewal(0xaa, number, name), AS_DAEMON), 200, "");
    }
    JsonNode detail = admin.read("daemons/" + id + "/links/0000000000000001");
    assertThat(detail.at("/link/peerName").asString()).isEqualTo(name);
    assertThat(detail.at("/link/sent/bytesPerSecond").asDouble()).isEqualTo(1000);
    assertThat(detail.at("/link/lossRatio").asDouble()).isEqualTo(0.01);
    assertThat(detail.at("/topics/0/flow/bytesPerSecond").asDouble()).isEqualTo(100);
    assertThat(detail.at("/history/roundTripSeconds/0").asDouble()).isEqualTo(0.05);

    String escaped = "x\\\"} 1?fjm2_forged{a=\\\"\\\\";
    List<String> metrics = admin.get("/metrics", AS_MONITOR).body().lines().toList();
    assertThat(metrics)
        .contains(
            "# TYPE fjm2_link_sent_bytes_total counter",
            "fjm2_link_sent_bytes_total{site=\"%s\",run=\"%s\",peer=\"%s\",peer_run=\"%016x\"} 2000"
                .formatted(escaped, id, escaped, 1))
        .doesNotHaveDuplicates()
        .allMatch(line ->
            line.matches("# .*|fjm2_\\w+(\\{(\\w+=\"([^\"\\\\]|\\\\.)*\",?)+})? [-\\d.E]+"));
    assertThat(LOG).anyMatch(line -> line.startsWith("Registered \"x\"} 1?fjm2_forged"));
  }

  @Test
  void aWrongTokenIsRefusedCountedAndLogged() throws IOException {
    long before = admin.refusals("wrong_token");
    String body = renewal(7, 1, "intruder");
    assertAnswer(admin.post(OWN, body), 401, "The token is wrong");
    assertAnswer(admin.post(OWN, body, "Authorization", "Bearer wrong"), 401, "token is wrong");
    assertAnswer(admin.post(OWN, body, AS_MONITOR), 401, "The token is wrong");
    assertAnswer(admin.get(OWN, "Authorization", basic(PASSWORD)), 401, "The token is wrong");
    assertAnswer(admin.get("/api/v1/daemons", AS_DAEMON), 401, "readToken");
    assertThat(admin.refusals("wrong_token")).isEqualTo(before + 5);
    assertThat(admin.daemon("intruder").isMissingNode()).isTrue();
    assertThat(LOG).filteredOn(line -> line.contains("wrong_token from 127.0.0.1")).hasSize(1);
  }

  @Test
  void aRefusalThatLeavesTheBodyUnreadSaysThatTheConnectionEnds() {
    assertThat(admin.post("/metrics", "unread", AS_MONITOR).headers().firstValue("Connection"))
        .hasValue("close");
  }

  @Test
  void anOversizedRequestIsRefusedCountedAndLogged() throws IOException {
    byte[] body = new byte[Exchange.MAX_RENEWAL_BYTES + 1];
    var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body));
    assertAnswer(admin.send("POST", OWN, chunked, AS_DAEMON), 413, "exceeds 524288 bytes");
    assertAnswer(admin.post("/api/v1/session", " ".repeat(3000), OWN_HEADER, "1"), 413, "exceeds");
    assertThat(admin.refusals("oversized_request")).isEqualTo(2);
    assertThat(LOG).anyMatch(line -> line.contains("oversized_request from 127.0.0.1"));
  }

  @Test
  void noBodyBreaksIt() throws IOException {
    for (String body :
        List.of("", "null", "{}", "[]", "{\"report\":{}}", "[".repeat(5000), renewal(8, 1, "n"))) {
      assertAnswer(admin.post(OWN, body, AS_DAEMON), 400, "");
    }
    assertThat(admin.refusals("malformed_request")).isGreaterThanOrEqualTo(7);

    String[] odd = {"null", "-1", "9223372036854775807", "1e999", "\"\\ud800\"", "[null]", "{}"};
    Random random = new Random(5);
    for (int number = 1; number <= 120; number++) {
      StringBuilder body = new StringBuilder(renewal(7, number, "fuzzed"));
      int start = body.indexOf("\":", 12 + random.nextInt(body.length() - 30)) + 2;
      int end = start;
      while (",}".indexOf(body.charAt(end)) < 0) {
        end++;
      }
      body.replace(start, end, odd[random.nextInt(odd.length)]);
      assertThat(admin.post(OWN, body.toString(), AS_DAEMON).statusCode())
          .as("%s", body)
          .isIn(200, 400);
    }
    assertThat(admin.read("daemons/" + ID).toString()).doesNotContain("NaN", "Infinity");
    assertAnswer(admin.get("/metrics", AS_MONITOR), 200, ID);
  }

  @Test
  void dataNeedsThePasswordAndHealthDoesNot() {
    for (String path : List.of("/api/v1/daemons", "/api/v1/daemons/" + ID, "/metrics")) {
      assertAnswer(admin.get(path), 401, "password");
    }
    assertThat(admin.get("/metrics").headers().allValues("WWW-Authenticate")).hasSize(1);
    assertAnswer(admin.get("/metrics", "Authorization", basic(PASSWORD)), 200, "fjm2_admin");
    assertAnswer(admin.get("/metrics", "Authorization", "Basic ?"), 400, "Base64");
    assertAnswer(admin.get("/health"), 200, "{\"status\":\"UP\"}");
    assertAnswer(admin.send("HEAD", "/health", BodyPublishers.noBody()), 200, "");
  }

  @Test
  void theConsoleIsServedUnderAStrictPolicy() {
    HttpResponse<String> page = admin.get("/");
    assertAnswer(page, 200, "<title>FJM2 admin</title>");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(admin.get("").headers().firstValue("Location").orElseThrow())
        .endsWith("/fjm2-admin/");
    assertAnswer(admin.get("/WEB-INF/web.xml"), 404, "");
    assertAnswer(admin.get("/missing.js"), 404, "");
  }

  @Test
  void aChangeNeedsTheOperatorAndTheSameOrigin() throws IOException {
    String login = JSON.writeValueAsString(Map.of("password", PASSWORD));
    assertAnswer(admin.post("/api/v1/session", login), 403, OWN_HEADER);
    String setCookie =
        admin
            .post("/api/v1/session", login, OWN_HEADER, "1")
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow();
    assertThat(setCookie).contains("HttpOnly", "SameSite=Strict");
    String cookie = setCookie.split(";")[0];

    String id = "00000000000000bb";
    admin.post(Exchange.PATH + id, renewal(0xbb, 1, "guarded"), AS_DAEMON);
    String stop = "/api/v1/daemons/" + id + "/stop";
    assertAnswer(admin.get(stop, "Cookie", cookie), 405, "POST");
    assertAnswer(admin.post(stop, "", "Cookie", cookie), 403, OWN_HEADER);
    assertAnswer(admin.post(stop, "", "Authorization", basic(PASSWORD)), 403, OWN_HEADER);
    assertAnswer(
        admin.post(stop, "", "Cookie", cookie, OWN_HEADER, "1", "Sec-Fetch-Site", "same-site"),
        403,
        "");
    assertAnswer(admin.post(stop, "", OWN_HEADER, "1"), 401, "password");
    assertAnswer(admin.post(stop, "", AS_MONITOR[0], AS_MONITOR[1], OWN_HEADER, "1"), 401, "");
    assertAnswer(admin.post(stop, "", AS_DAEMON[0], AS_DAEMON[1], OWN_HEADER, "1"), 401, "");
    assertThat(admin.daemon("guarded").get("order").asString()).isEqualTo("NONE");
    assertThat(admin.refusals("cross_site_request")).isEqualTo(4);

    assertAnswer(admin.post(stop, "", "Cookie", cookie, OWN_HEADER, "1"), 202, "");
    assertThat(admin.daemon("guarded").get("order").asString()).isEqualTo("STOP");
    admin.send(
        "DELETE", "/api/v1/session", BodyPublishers.noBody(), "Cookie", cookie, OWN_HEADER, "1");
    assertAnswer(admin.get("/api/v1/daemons", "Cookie", cookie), 401, "password");
  }

  @Test
  void guessesAtThePasswordAreThrottled() throws Exception {
    Path password = Files.writeString(folder.resolve("password"), PASSWORD + "\r\n");
    List<String> files =
        List.of("tokenFile=" + Admin.tokenFile(folder), "passwordFile=" + password);
    try (Admin own = container.deploy(folder, files)) {
      assertAnswer(own.get("/metrics", "Authorization", basic(PASSWORD)), 200, "");
      for (int guess = 0; guess < 5; guess++) {
        assertAnswer(own.get("/metrics", "Authorization", basic("guess")), 401, "is wrong");
      }
      assertAnswer(own.get("/metrics", "Authorization", basic(PASSWORD)), 429, "try again in");
      assertAnswer(own.post(OWN, renewal(7, 1, "unaffected"), AS_DAEMON), 200, "listVersion");
      assertThat(LOG)
          .anyMatch(line -> line.contains("wrong_password"))
          .anyMatch(line -> line.contains("throttled_login"))
          .noneMatch(line -> line.contains("guess") || line.contains(PASSWORD));
    }
  }

  @Test
  void withNoPasswordItRefusesEverythingAndSaysHowToSetOne() throws Exception {
    try (Admin own = container.deploy(folder, List.of("token=" + Admin.TOKEN))) {
      for (String path : List.of("/", "/health", "/metrics", "/api/v1/daemons", OWN)) {
        assertAnswer(own.get(path, AS_DAEMON), 503, "FJM2_ADMIN_PASSWORD_FILE");
      }
      assertThat(LOG).anyMatch(line -> line.contains("No password is set"));
    }
  }
}
