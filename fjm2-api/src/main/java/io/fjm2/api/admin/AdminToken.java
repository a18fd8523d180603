package io.fjm2.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret that daemons show the admin, and with which it signs announcements. Immutable. */
public final class AdminToken {
  private static final Pattern FORM = Pattern.compile("\\p{Graph}{16,256}");
  private static final int MAX_FILE_BYTES = 4096;
  private static final String HMAC = "HmacSHA256";

  private final String text;

  private AdminToken(String text) {
    this.text = text;
  }

  /**
   * Checks a token's form.
   *
   * @param source where the text is from, for the error
   * @throws IOException with the cause and the remedy, and nothing of the text
   */
  public static AdminToken parse(String text, String source) throws IOException {
    if (!FORM.matcher(text).matches()) {
      throw new IOException(
          source
              + " holds no token, which is one word of 16 to 256 ASCII characters:"
              + " make one with java -jar fjm2.jar keygen.");
    }
    return new AdminToken(text);
  }

  public static AdminToken read(Path file) throws IOException {
    return parse(readSecret(file, "token"), file.toString());
  }

  /** Returns a file's text without a byte order mark or the white space around it. */
  public static String readSecret(Path file, String what) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8).replace("\uFEFF", "").strip();
    } catch (IOException e) {
      throw new IOException(
          "Cannot read the %s file %s (%s): check its path and permissions."
              .formatted(what, file, e.getClass().getSimpleName()),
          e);
    }
  }

  public String text() {
    return text;
  }

  byte[] sign(byte[] bytes, int length) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(text.getBytes(UTF_8), HMAC));
      mac.update(bytes, 0, length);
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK lacks " + HMAC, e);
    }
  }
}
