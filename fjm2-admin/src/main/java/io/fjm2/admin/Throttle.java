package io.fjm2.admin;

import java.net.InetAddress;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** Allows each address five wrong passwords, and then one in twelve seconds. Not thread-safe. */
final class Throttle {
  static final int MAX_ADDRESSES = 256;
  private static final int BURST = 5;
  private static final long PENALTY_MS = 12_000;

  /** When each address will have served its penalties. */
  private final Map<String, Long> clearAtMs = new HashMap<>();

  long waitMs(InetAddress from, long nowMs) {
    long debtMs = clearAtMs.getOrDefault(keyOf(from, nowMs), nowMs) - nowMs;
    return Math.max(0, debtMs - (BURST - 1) * PENALTY_MS);
  }

  void onFailure(InetAddress from, long nowMs) {
    String key = keyOf(from, nowMs);
    clearAtMs.put(key, clearAtMs.getOrDefault(key, nowMs) + PENALTY_MS);
  }

  /** One IPv6 host has a whole /64. Those who find the table full share one entry. */
  private String keyOf(InetAddress from, long nowMs) {
    clearAtMs.values().removeIf(atMs -> atMs - nowMs <= 0);
    byte[] address = from.getAddress();
    String key = HexFormat.of().formatHex(address, 0, Math.min(address.length, 8));
    return clearAtMs.size() < MAX_ADDRESSES || clearAtMs.containsKey(key) ? key : "others";
  }
}
