package io.fjm2.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.admin.directory.Addresses;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

class LoginLimitsTest {
  private final Throttle throttle = new Throttle();
  private final Sessions sessions = new Sessions();

  private static InetAddress address(String text) {
    return Addresses.literal(text).orElseThrow();
  }

  @Test
  void fiveFailuresMakeOneNetworkWait() {
    for (int host = 1; host <= 5; host++) {
      assertThat(throttle.waitMs(address("2001:db8::" + host), 0)).isZero();
      throttle.onFailure(address("2001:db8::" + host), 0);
    }
    InetAddress same = address("2001:db8::99");
    assertThat(throttle.waitMs(same, 0)).isEqualTo(12_000);
    assertThat(throttle.waitMs(address("2001:db8:1::1"), 0)).isZero();
    assertThat(throttle.waitMs(same, 12_000)).isZero();
    throttle.onFailure(same, 12_000);
    assertThat(throttle.waitMs(same, 12_000)).isEqualTo(12_000);
  }

  @Test
  void aFullTableDoesNotLetGuessesThrough() {
    for (int i = 0; i < Throttle.MAX_ADDRESSES + 5; i++) {
      throttle.onFailure(address("2001:db8:" + i + "::1"), 0);
    }
    assertThat(throttle.waitMs(address("192.0.2.1"), 0)).isPositive();
    assertThat(throttle.waitMs(address("192.0.2.1"), 12_000)).isZero();
  }

  @Test
  void aSessionEndsWithAgeOrWhenTheTableIsFull() {
    String first = sessions.open(0);
    String second = sessions.open(0);
    assertThat(sessions.isOpen(first, Sessions.LIFETIME.toMillis() - 1)).isTrue();
    assertThat(sessions.isOpen(first, Sessions.LIFETIME.toMillis())).isFalse();
    for (int open = 2; open <= Sessions.MAX_SESSIONS; open++) {
      sessions.open(0);
    }
    assertThat(sessions.isOpen(first, 0)).isFalse();
    assertThat(sessions.isOpen(second, 0)).isTrue();
  }
}
