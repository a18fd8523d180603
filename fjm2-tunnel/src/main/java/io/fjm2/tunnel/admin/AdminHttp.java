package io.fjm2.tunnel.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.api.LogText;
import io.fjm2.api.admin.AdminToken;
import io.fjm2.api.admin.DaemonReport;
import io.fjm2.api.admin.Exchange;
import io.fjm2.api.admin.Lease;
import io.fjm2.api.admin.PeerList;
import io.fjm2.api.admin.Renewal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** One daemon's requests to the admin. Answers are bounded in size and in time. */
final class AdminHttp {
  private static final int MAX_ANSWER_BYTES = 64 * 1024;
  private static final int MAX_EXPLANATION_CHARS = 300;
  private static final int TIMEOUT_MS = 4000;

  private final JsonMapper json =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES).build();
  private final URL resource;
  private final AdminToken token;

  /** The admin, or something in its place, has answered, but not as asked. */
  static final class BadAnswer extends IOException {
    private static final long serialVersionUID = 1;
    private final int status;

    BadAnswer(int status, String explanation) {
      super("HTTP " + status + ": " + explanation);
      this.status = status;
    }

    int status() {
      return status;
    }
  }

  AdminHttp(URI admin, AdminToken token, long runId) throws IOException {
    String scheme = String.valueOf(admin.getScheme()).toLowerCase(Locale.ROOT);
    if (admin.getRawUserInfo() != null) {
      throw new IOException(
          "The admin's URL holds a user or a password: leave them out, since the token file is all"
              + " that a daemon needs.");
    }
    if (!(scheme.equals("http") || scheme.equals("https"))
        || admin.getHost() == null
        || admin.getPort() > 0xffff
        || admin.getRawQuery() != null
        || admin.getRawFragment() != null) {
      throw new IOException(
          admin + " is not an admin's URL: give one like https://admin.example.com/fjm2-admin.");
    }
    String base = admin.toASCIIString().replaceFirst("/+$", "");
    this.resource = URI.create(base + Exchange.PATH + HexFormat.of().toHexDigits(runId)).toURL();
    this.token = token;
  }

  Lease renew(Renewal renewal) throws IOException {
    byte[] body = json.writeValueAsBytes(renewal);
    // Many links with many topics may not fit, and the lease matters more than the quieter topics.
    for (int topics = Exchange.MAX_TOPICS;
        body.length > Exchange.MAX_RENEWAL_BYTES && topics > 0; ) {
      topics /= 2;
      body = json.writeValueAsBytes(withTopicsCutTo(topics, renewal));
    }
    return parse(call("POST", body, TIMEOUT_MS), Lease.class);
  }

  private static Renewal withTopicsCutTo(int count, Renewal renewal) {
    DaemonReport report = renewal.report();
    return new Renewal(
        renewal.number(),
        renewal.uptimeMillis(),
        renewal.announcementPort(),
        report.with(
            report.refusals(),
            report.links().stream().map(link -> link.withTopicsCutTo(count)).toList()));
  }

  PeerList peers() throws IOException {
    return parse(call("GET", null, TIMEOUT_MS), PeerList.class);
  }

  void deregister(int timeoutMs) throws IOException {
    call("DELETE", null, timeoutMs);
  }

  private <T> T parse(byte[] answer, Class<T> type) throws IOException {
    try {
      T value = json.readValue(answer, type);
      if (value != null) {
        return value;
      }
    } catch (JacksonException e) {
      BadAnswer unreadable = notAnAdmin(HttpURLConnection.HTTP_OK);
      unreadable.initCause(e);
      throw unreadable;
    }
    throw notAnAdmin(HttpURLConnection.HTTP_OK);
  }

  private static BadAnswer notAnAdmin(int status) {
    return new BadAnswer(
        status,
        "this is not the admin's answer. Check that it is deployed, and that the URL ends in its"
            + " path, such as /fjm2-admin.");
  }

  private byte[] call(String method, byte @Nullable [] body, int timeoutMs) throws IOException {
    HttpURLConnection http = (HttpURLConnection) resource.openConnection();
    try {
      http.setRequestMethod(method);
      http.setConnectTimeout(timeoutMs);
      http.setReadTimeout(timeoutMs);
      // The token goes only where the operator sent it.
      http.setInstanceFollowRedirects(false);
      http.setRequestProperty("Authorization", "Bearer " + token.text());
      http.setRequestProperty("Accept", "application/json");
      if (body != null) {
        http.setRequestProperty("Content-Type", "application/json");
        http.setDoOutput(true);
        try (OutputStream out = http.getOutputStream()) {
          out.write(body);
        }
      }
      int status = http.getResponseCode();
      byte[] answer = read(http, status, timeoutMs);
      if (status / 100 != 2) {
        throw refusal(http, status, new String(answer, UTF_8));
      }
      return answer;
    } catch (IOException e) {
      http.disconnect();
      throw e;
    }
  }

  private static byte[] read(HttpURLConnection http, int status, int timeoutMs) throws IOException {
    long deadlineNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMs);
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    try (InputStream in = status >= 400 ? http.getErrorStream() : http.getInputStream()) {
      byte[] buffer = new byte[4096];
      for (int count; in != null && (count = in.read(buffer)) >= 0; ) {
        answer.write(buffer, 0, count);
        if (answer.size() > MAX_ANSWER_BYTES || System.nanoTime() - deadlineNs > 0) {
          http.disconnect();
          throw notAnAdmin(status);
        }
      }
    }
    return answer.toByteArray();
  }

  private static BadAnswer refusal(HttpURLConnection http, int status, String answer) {
    if (status / 100 == 3) {
      return new BadAnswer(
          status,
          "it redirects to "
              + excerpt(String.valueOf(http.getHeaderField("Location")))
              + ". Give the admin's final URL.");
    }
    return String.valueOf(http.getContentType()).startsWith("text/plain")
        ? new BadAnswer(status, excerpt(answer.strip()))
        : notAnAdmin(status);
  }

  private static String excerpt(String text) {
    return LogText.printable(text.substring(0, Math.min(text.length(), MAX_EXPLANATION_CHARS)));
  }
}
