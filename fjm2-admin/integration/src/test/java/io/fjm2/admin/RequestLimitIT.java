package io.fjm2.admin;

import static io.fjm2.admin.Admin.AS_DAEMON;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.fjm2.api.admin.Exchange;
import io.fjm2.testing.Child;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limit on a request's size, in a container whose heap is far smaller than the requests. */
class RequestLimitIT {
  private static final String OWN = Exchange.PATH + "0000000000000007";
  private static final int PIECE_BYTES = 0x10000;
  private static final int PIECES = 16_384;

  @Test
  void aRenewalAtTheLimitIsTakenAndOneOfAGibibyteIsCutOff(@TempDir Path folder) throws Exception {
    try (Admin admin = start(folder)) {
      String renewal = WarIT.renewal(7, 1, "large");
      String full = " ".repeat(Exchange.MAX_RENEWAL_BYTES - renewal.length()) + renewal;
      assertThat(admin.post(OWN, full, AS_DAEMON).statusCode()).isEqualTo(200);

      String piece = " ".repeat(PIECE_BYTES);
      assertCutOff(admin, "Content-Length: " + PIECE_BYTES * PIECES, piece);
      assertCutOff(admin, "Transfer-Encoding: chunked", "10000\r\n" + piece + "\r\n");

      assertThat(admin.refusals("oversized_request")).isEqualTo(2);
      assertThat(admin.post(OWN, WarIT.renewal(7, 2, "large"), AS_DAEMON).statusCode())
          .isEqualTo(200);
    }
  }

  private static void assertCutOff(Admin admin, String framing, String piece) throws IOException {
    try (Socket socket = new Socket(Admin.HOST, admin.port())) {
      OutputStream out = socket.getOutputStream();
      String head =
          String.join(
              "\r\n",
              "POST " + TomcatProcess.CONTEXT + OWN + " HTTP/1.1",
              "Host: " + Admin.HOST,
              String.join(": ", AS_DAEMON),
              framing,
              "\r\n");
      out.write(head.getBytes(US_ASCII));
      assertThatIOException()
          .isThrownBy(() -> {
            for (int i = 0; i < PIECES; i++) {
              out.write(piece.getBytes(US_ASCII));
            }
          });
    }
  }

  private static Admin start(Path folder) throws IOException {
    List<String> program =
        TomcatProcess.program(
            Admin.WAR,
            Admin.HOST,
            0,
            folder,
            "token=" + Admin.TOKEN,
            "password=unused-in-this-test",
            "readToken=" + Admin.READ_TOKEN);
    List<String> command = TomcatProcess.command(program, "-Xmx32m", "-XX:+ExitOnOutOfMemoryError");
    Child tomcat = new Child(command).awaitText("serving on ");
    return new Admin(Integer.parseInt(tomcat.out().replaceAll("\\D", "")), tomcat);
  }
}
