package io.fjm2.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.norm.seal.SharedKey;
import io.fjm2.testing.Child;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged WAR in a Tomcat process, and three sites on loopback, each with a gateway process
 * and an application. The tests share them, in order, since they take long to start.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class MeshIT {
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final int BATCH = 200;

  private record Site(String name, Child gateway, JMSContext jms, JMSConsumer news) {}

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final List<Site> sites = new ArrayList<>();
  private Path folder;
  private Admin admin;
  private Child tomcat;

  private <T extends AutoCloseable> T keep(T resource) {
    resources.push(resource);
    return resource;
  }

  /** Returns a port that is free for both TCP and UDP. */
  private static int freePort() throws IOException {
    try (ServerSocket tcp = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        DatagramSocket udp = new DatagramSocket(tcp.getLocalSocketAddress())) {
      return udp.getLocalPort();
    }
  }

  private void startTomcat() throws IOException {
    Path password = Files.writeString(folder.resolve("password"), Admin.PASSWORD);
    List<String> program =
        TomcatProcess.program(
            Admin.WAR,
            Admin.HOST,
            admin.port(),
            folder.resolve("tomcat"),
            "readToken=" + Admin.READ_TOKEN);
    tomcat =
        keep(
            new Child(
                TomcatProcess.command(
                    program,
                    "-Dfjm2.admin.tokenFile=" + folder.resolve("token"),
                    "-Dfjm2.admin.passwordFile=" + password)));
    tomcat.awaitText("serving on " + admin.port());
  }

  private Child startGateway(String name, String lan, Path token) throws IOException {
    return keep(
        new Child(
            Child.java(
                "-Xmx64m",
                "-jar",
                "../../fjm2-tunnel/target/fjm2d.jar",
                "--name=" + name,
                "--lan=" + lan,
                "--listen=" + Admin.HOST + ":" + freePort(),
                "--key-file=" + folder.resolve("key"),
                "--admin=" + admin.uri(),
                "--admin-token-file=" + token)));
  }

  @BeforeAll
  void start(@TempDir Path temporary) throws IOException {
    folder = temporary;
    Files.writeString(folder.resolve("key"), SharedKey.generate());
    Path token = Admin.tokenFile(folder);
    admin = new Admin(freePort(), () -> tomcat.close());
    startTomcat();
    for (String name : List.of("London", "New York", "Tokyo")) {
      String lan = "fjm2://localhost:" + freePort();
      Child gateway = startGateway(name, lan, token);
      JMSContext jms = keep(new Fjm2ConnectionFactory(lan)).createContext();
      sites.add(new Site(name, gateway, jms, jms.createConsumer(jms.createTopic("news.>"))));
    }
  }

  @AfterAll
  void stop() throws Exception {
    // While the gateways live, or each application would wait for its own to be evicted.
    sites.forEach(site -> site.jms().close());
    for (AutoCloseable resource : resources) {
      resource.close();
      if (resource instanceof Child child) {
        System.out.println(child.out() + child.err());
      }
    }
  }

  private long linksUp(Site site) throws IOException {
    return admin
        .daemon(site.name())
        .path("links")
        .valueStream()
        .filter(link -> link.get("up").asBoolean())
        .count();
  }

  private void awaitMesh(List<Site> among) {
    for (Site site : among) {
      await(site.name()).atMost(PATIENCE).until(() -> linksUp(site) == among.size() - 1);
    }
  }

  private static void send(Site from, String text) {
    from.jms()
        .createProducer()
        .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
        .send(from.jms().createTopic("news." + from.name().replace(' ', '-')), text);
  }

  private static String receive(Site at) {
    return at.news().receiveBody(String.class, PATIENCE.toMillis());
  }

  private static void assertAllToAll(List<Site> among, String round) {
    for (Site from : among) {
      for (int i = 0; i < BATCH; i++) {
        send(from, round + from.name() + i);
      }
      for (Site to : among) {
        for (int i = 0; i < BATCH; i++) {
          assertThat(receive(to)).as("at " + to.name()).isEqualTo(round + from.name() + i);
        }
      }
    }
  }

  private static void assertOtherTopicsCross(Site from, Site to) {
    try (JMSConsumer consumer = to.jms().createConsumer(to.jms().createTopic("other"))) {
      from.jms().createProducer().send(from.jms().createTopic("other"), "crosses");
      assertThat(consumer.receiveBody(String.class, PATIENCE.toMillis())).isEqualTo("crosses");
    }
  }

  @Test
  @Order(1)
  void threeSitesMeshThroughTheAdmin() {
    awaitMesh(sites);
    assertAllToAll(sites, "first");
    await()
        .untilAsserted(() ->
            assertThat(admin.get("/metrics", Admin.AS_MONITOR).body().lines())
                .filteredOn(line -> line.startsWith("fjm2_link_sent_messages_total"))
                .hasSize(6)
                .allMatch(line -> line.endsWith("} " + BATCH)));
  }

  @Test
  @Order(2)
  void aGatewayWithAWrongTokenIsRefusedAndBothLogsSaySo() throws IOException {
    Path wrong = Files.writeString(folder.resolve("wrong"), SharedKey.generate());
    try (Child gateway = startGateway("stranger", "fjm2://localhost:" + freePort(), wrong)) {
      gateway.awaitText("HTTP 401: The token is wrong");
      tomcat.awaitText("Refused wrong_token from 127.0.0.1");
      assertThat(admin.refusals("wrong_token")).isPositive();
      assertThat(admin.read("daemons").get("daemons")).hasSize(3);
    }
  }

  @Test
  @Order(3)
  void linksOutliveTheAdminAndItsListRebuildsItself() throws IOException {
    tomcat.close();
    sites.forEach(site -> site.gateway().awaitText("Cannot reach the admin"));
    assertAllToAll(sites, "without");
    startTomcat();
    awaitMesh(sites);
    assertAllToAll(sites, "again");
    for (Site site : sites) {
      assertThat(site.gateway().out() + site.gateway().err()).doesNotContain("link down");
    }
  }

  @Test
  @Order(4)
  void theConsolePausesResumesAndStopsAGateway() throws Exception {
    Site tokyo = sites.get(2);
    List<Site> others = sites.subList(0, 2);
    String id = admin.daemon(tokyo.name()).get("id").asString();
    try (Browser browser = new Browser(folder)) {
      browser.open(admin);
      browser.signIn(Admin.PASSWORD);
      browser.awaitText("#verdict", "All links up");
      browser.awaitText("#topics", "news.");
      browser.awaitText("#sites", "London", "New York", "Tokyo", "MiB of");
      browser.photograph("three");

      browser.order(id, "pause");
      browser.awaitText("#verdict", "1 gateway paused");
      browser.photograph("three-paused");
      var held = CompletableFuture.runAsync(() -> send(tokyo, "held"));
      assertOtherTopicsCross(others.get(0), others.get(1));
      await().during(Duration.ofMillis(300)).until(() -> !held.isDone());
      others.forEach(site -> assertThat(site.news().receiveNoWait()).isNull());

      browser.order(id, "resume");
      browser.awaitText("#verdict", "All links up");
      assertThat(held).succeedsWithin(PATIENCE);
      sites.forEach(site -> assertThat(receive(site)).isEqualTo("held"));
      assertAllToAll(sites, "resumed");

      browser.order(id, "stop");
      tokyo.gateway().awaitSuccess();
      browser.awaitText("#sites tr[data-select='%s']".formatted(id), "stopped");
      awaitMesh(others);
      assertAllToAll(others, "stopped");

      tomcat.close();
      browser.awaitText("#problem", "The admin does not answer");
      browser.photograph("three-stale");
      assertThat(browser.errors()).isEmpty();
    }
  }
}
