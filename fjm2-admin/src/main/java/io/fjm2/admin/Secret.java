package io.fjm2.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Compares digests, so that the time taken tells nothing of a secret, not even its length. */
final class Secret {
  private final byte[] digest;

  Secret(String text) {
    digest = digestOf(text);
  }

  boolean matches(String text) {
    return MessageDigest.isEqual(digest, digestOf(text));
  }

  /** Returns a key under which a secret can be looked up. */
  static String fingerprint(String text) {
    return HexFormat.of().formatHex(digestOf(text));
  }

  private static byte[] digestOf(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
