package io.fjm2.api.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class AnnouncementTest {
  private final AdminToken token = AdminToken.parse("0123456789abcdef", "");
  private final Announcement announcement = new Announcement(-2, 5, 9, 77);

  AnnouncementTest() throws IOException {}

  /** The signature is OpenSSL's. */
  @Test
  void hasTheDocumentedBytes() {
    byte[] bytes = announcement.encode(token);
    assertThat(HexFormat.of().formatHex(bytes))
        .isEqualTo(
            "464a4101fffffffffffffffe00000000000000050000000000000009000000000000004d"
                + "adcfdd8a43d5d0f6a63bd2d12394bf551edb30ed74a2c321649175ed9176ed6f");
    assertThat(Announcement.decode(bytes, token)).contains(announcement);
  }

  @Test
  void refusesEveryChangedBitEveryOtherLengthAndAnotherToken() throws IOException {
    byte[] bytes = announcement.encode(token);
    for (int bit = 0; bit < 8 * bytes.length; bit++) {
      byte[] changed = bytes.clone();
      changed[bit / 8] ^= (byte) (1 << bit % 8);
      assertThat(Announcement.decode(changed, token)).isEmpty();
    }
    for (int length = 0; length < 2 * bytes.length; length++) {
      assertThat(Announcement.decode(Arrays.copyOf(bytes, length), token).isPresent())
          .isEqualTo(length == bytes.length);
    }
    assertThat(Announcement.decode(bytes, AdminToken.parse("0123456789abcdeF", ""))).isEmpty();
  }

  @Test
  void tellsAReplayFromARestartedAdmin() {
    assertThat(announcement.follows(announcement)).isFalse();
    assertThat(new Announcement(-2, 5, 10, 0).follows(announcement)).isTrue();
    Announcement afterRestart = new Announcement(-2, 6, 1, 0);
    assertThat(afterRestart.follows(announcement)).isTrue();
    assertThat(announcement.follows(afterRestart)).isFalse();
    Announcement daemonsNextRun = new Announcement(3, 0, 0, 0);
    assertThat(announcement.follows(daemonsNextRun)).isFalse();
  }
}
