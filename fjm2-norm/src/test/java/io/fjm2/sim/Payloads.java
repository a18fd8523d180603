package io.fjm2.sim;

import java.util.SplittableRandom;

/** Message bodies that follow from a number, so that a receiver can check every byte. */
public final class Payloads {
  private Payloads() {}

  public static byte[] of(long id, int size) {
    byte[] bytes = new byte[size];
    new SplittableRandom(31 * id + size).nextBytes(bytes);
    return bytes;
  }
}
