package io.fjm2.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** A running admin, as a client sees it. */
record Admin(int port, AutoCloseable container) implements AutoCloseable {
  static final Path WAR = Path.of("../target/fjm2-admin.war").toAbsolutePath().normalize();
  static final String HOST = "127.0.0.1";
  static final String TOKEN = "a-token-for-the-daemons";
  static final String READ_TOKEN = "a-token-for-the-monitor";
  static final String PASSWORD = "grüne Äpfel: 7";
  static final List<String> SETTINGS =
      List.of("token=" + TOKEN, "password=" + PASSWORD, "readToken=" + READ_TOKEN);
  static final String[] AS_DAEMON = {"Authorization", "Bearer " + TOKEN};
  static final String[] AS_MONITOR = {"Authorization", "Bearer " + READ_TOKEN};
  static final String OWN_HEADER = "X-FJM2-Request";
  static final ObjectMapper JSON = new ObjectMapper();

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Writes the token as Notepad might. */
  static Path tokenFile(Path folder) throws IOException {
    return Files.writeString(folder.resolve("token"), "\uFEFF\r\n  " + TOKEN + " \r\n\r\n");
  }

  static String basic(String password) {
    return "Basic " + Base64.getEncoder().encodeToString(("anyone:" + password).getBytes(UTF_8));
  }

  URI uri() {
    return URI.create("http://" + HOST + ":" + port + TomcatProcess.CONTEXT);
  }

  HttpResponse<String> send(String method, String path, BodyPublisher body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(uri() + path)).method(method, body);
    try {
      return HTTP.send(
          (headers.length == 0 ? request : request.headers(headers)).build(),
          BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(method + " " + path, e);
    }
  }

  HttpResponse<String> get(String path, String... headers) {
    return send("GET", path, BodyPublishers.noBody(), headers);
  }

  HttpResponse<String> post(String path, String body, String... headers) {
    return send("POST", path, BodyPublishers.ofString(body), headers);
  }

  /** Reads from the JSON API. */
  JsonNode read(String path) throws IOException {
    HttpResponse<String> response = get("/api/v1/" + path, AS_MONITOR);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.readTree(response.body());
  }

  /** Returns a missing node if there is no such daemon. */
  JsonNode daemon(String name) throws IOException {
    return read("daemons")
        .get("daemons")
        .valueStream()
        .filter(daemon -> daemon.get("name").asString().equals(name))
        .findFirst()
        .orElse(JSON.missingNode());
  }

  String state(String name) throws IOException {
    return daemon(name).path("state").asString();
  }

  long refusals(String reason) throws IOException {
    return read("daemons").get("refusals").get(reason).asLong();
  }

  void order(String id, String order) {
    String path = "/api/v1/daemons/" + id + "/" + order;
    assertThat(post(path, "", "Authorization", basic(PASSWORD), OWN_HEADER, "1").statusCode())
        .isEqualTo(202);
  }

  @Override
  public void close() throws Exception {
    container.close();
  }
}
