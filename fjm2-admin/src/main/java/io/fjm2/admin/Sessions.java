package io.fjm2.admin;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** Who has signed in. The container's sessions are neither bounded nor kept out of URLs. */
final class Sessions {
  static final int MAX_SESSIONS = 256;
  static final Duration LIFETIME = Duration.ofHours(12);

  private final SecureRandom random = new SecureRandom();
  private final Map<String, Long> openedAtMs = new LinkedHashMap<>();

  /** Returns a new session's id. With no room for it, the oldest ends. */
  synchronized String open(long nowMs) {
    if (openedAtMs.size() >= MAX_SESSIONS) {
      openedAtMs.remove(openedAtMs.keySet().iterator().next());
    }
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    String id = HexFormat.of().formatHex(bytes);
    openedAtMs.put(Secret.fingerprint(id), nowMs);
    return id;
  }

  synchronized boolean isOpen(String id, long nowMs) {
    Long atMs = openedAtMs.get(Secret.fingerprint(id));
    return atMs != null && nowMs - atMs < LIFETIME.toMillis();
  }

  synchronized void close(String id) {
    openedAtMs.remove(Secret.fingerprint(id));
  }
}
