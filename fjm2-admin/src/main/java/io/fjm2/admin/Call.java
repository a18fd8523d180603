package io.fjm2.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.admin.Refusal.Reason;
import io.fjm2.admin.directory.Addresses;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** One request and its response. */
record Call(HttpServletRequest request, HttpServletResponse response) {
  /** A run id in a path. */
  static final String ID = "(\\p{XDigit}{16})";

  // Jackson's default pool lives in the container's threads, and would outlast an undeploy.
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder().recyclerPool(JsonRecyclerPools.nonRecyclingPool()).build())
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .build();

  String path() {
    return Optional.ofNullable(request.getPathInfo()).orElse("");
  }

  /** Returns the method, if it is one of these. HEAD counts as GET. */
  String allow(String... methods) throws Refusal {
    String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    if (!List.of(methods).contains(method)) {
      response.setHeader("Allow", String.join(", ", methods).replace("GET", "GET, HEAD"));
      throw new Refusal(405, "This path takes " + String.join(" or ", methods) + ".");
    }
    return method;
  }

  InetAddress from() throws Refusal {
    return Addresses.literal(request.getRemoteAddr())
        .orElseThrow(
            () -> new Refusal(Reason.MALFORMED_REQUEST, "The client's address is no IP address."));
  }

  /** Returns what follows a scheme in the Authorization header (RFC 9110, section 11.6.2). */
  Optional<String> credentials(String scheme) {
    return Optional.ofNullable(request.getHeader("Authorization"))
        .filter(header -> header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1))
        .map(header -> header.substring(scheme.length()).strip());
  }

  <T> T read(Class<T> type, int maxBytes) throws IOException, Refusal {
    byte[] body =
        request.getContentLengthLong() > maxBytes
            ? null
            : request.getInputStream().readNBytes(maxBytes + 1);
    if (body == null || body.length > maxBytes) {
      throw new Refusal(Reason.OVERSIZED_REQUEST, "The body exceeds " + maxBytes + " bytes.");
    }
    T value;
    try {
      value = JSON.readValue(new String(body, UTF_8), type);
    } catch (JacksonException e) {
      // Jackson's message quotes the body, which may hold a password.
      value = null;
    }
    if (value == null) {
      throw new Refusal(
          Reason.MALFORMED_REQUEST, "The body is not a " + type.getSimpleName() + " in JSON.");
    }
    return value;
  }

  void sendJson(Object value) throws IOException {
    send(200, "application/json", JSON.writeValueAsBytes(value));
  }

  void sendText(int status, String text) throws IOException {
    send(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
  }

  void send(int status, String type, byte[] body) throws IOException {
    // A refused body may be unread, and Jetty then ends the connection: say so (RFC 9112, 9.6).
    if (status >= 400 && hasBody()) {
      response.setHeader("Connection", "close");
    }
    response.setStatus(status);
    response.setContentType(type);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  private boolean hasBody() {
    return request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null;
  }
}
