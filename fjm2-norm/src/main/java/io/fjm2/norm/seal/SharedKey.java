package io.fjm2.norm.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The secret that all who may talk to each other hold. Immutable. */
public final class SharedKey {
  private static final int BYTES = 32;
  private static final int MAX_FILE_BYTES = 4096;
  private static final String HMAC = "HmacSHA256";
  private static final String REMEDY = "make one with java -jar fjm2.jar keygen > FILE.";

  private final SecretKeySpec secret;

  private SharedKey(byte[] bytes) {
    secret = new SecretKeySpec(bytes, HMAC);
  }

  /** Returns a new key, as a key file holds it. */
  public static String generate() {
    byte[] bytes = new byte[BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /**
   * Reads a key file, in which white space and letter case do not matter.
   *
   * @throws IOException with the cause and the remedy, and nothing of the file's content
   */
  public static SharedKey read(Path file) throws IOException {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = new String(in.readNBytes(MAX_FILE_BYTES), UTF_8);
    } catch (IOException e) {
      throw new IOException(
          "Cannot read the key file "
              + file
              + " ("
              + e.getClass().getSimpleName()
              + "): check the path, or "
              + REMEDY,
          e);
    }
    String digits = text.replaceAll("[\\s\\uFEFF]", "");
    if (!digits.matches("\\p{XDigit}{" + 2 * BYTES + "}")) {
      throw new IOException(
          file + " holds no key, which is " + 2 * BYTES + " hexadecimal digits: " + REMEDY);
    }
    return new SharedKey(HexFormat.of().parseHex(digits));
  }

  /** Says whether a text is this key, as a key file would hold it. */
  public boolean isWrittenAs(String text) {
    return HexFormat.of().formatHex(secret.getEncoded()).equalsIgnoreCase(text.strip());
  }

  /** The secret is uniformly random, so this is HKDF's expansion alone (RFC 5869, section 3.3). */
  SecretKey derive(byte[] purpose, long run, long epoch) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(secret);
      mac.update(purpose);
      mac.update(
          ByteBuffer.allocate(2 * Long.BYTES + 1).putLong(run).putLong(epoch).put((byte) 1).flip());
      return new SecretKeySpec(mac.doFinal(), "AES");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK lacks " + HMAC, e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SharedKey key && secret.equals(key.secret);
  }

  @Override
  public int hashCode() {
    return secret.hashCode();
  }
}
