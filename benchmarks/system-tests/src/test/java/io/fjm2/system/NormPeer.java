package io.fjm2.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.norm.NormEvent;
import io.fjm2.norm.NormSession;
import io.fjm2.norm.wire.FecScheme;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The twin of nrl-peer.c, on FJM2's NORM API: {@code send|receive stream|objects FEC_ID GROUP
 * PORT}.
 */
public final class NormPeer {
  private static final int OBJECTS = 12;
  private static final int STREAM_BYTES = 2_000_000;
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Map<String, FecScheme> SCHEMES =
      Map.of(
          "0",
          FecScheme.COMPACT_NO_CODE,
          "5",
          FecScheme.REED_SOLOMON,
          "129",
          FecScheme.SMALL_BLOCK);

  private NormPeer() {}

  public static void main(String[] args) throws Exception {
    boolean sending = args[0].equals("send");
    boolean stream = args[1].equals("stream");
    try (NormSession session =
        NormSession.multicast(new InetSocketAddress(args[3], Integer.parseInt(args[4])))
            .nodeId(sending ? 1 : 2)
            .fecScheme(SCHEMES.get(args[2]))
            .open()) {
      if (sending) {
        send(session, stream);
        assertThat(session.awaitConfirmed(PATIENCE)).isTrue();
        assertThat(session.receiverCount()).isEqualTo(1);
      } else {
        System.out.println("ready");
        check(session, stream);
        System.out.println("checked " + session.counters());
        System.in.readAllBytes();
      }
    }
  }

  private static void send(NormSession session, boolean stream)
      throws IOException, InterruptedException {
    if (stream) {
      session.write(content(0, STREAM_BYTES));
    }
    for (int number = 0; !stream && number < OBJECTS; number++) {
      session.send(object(number), new byte[] {(byte) number});
    }
  }

  private static void check(NormSession session, boolean stream)
      throws IOException, InterruptedException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Set<Integer> objects = new HashSet<>();
    while (bytes.size() < STREAM_BYTES && objects.size() < OBJECTS) {
      NormEvent event = session.receive(PATIENCE);
      if (stream && event instanceof NormEvent.StreamData data) {
        bytes.write(data.data());
      } else if (!stream && event instanceof NormEvent.DataObject object) {
        assertThat(objects.add((int) object.info()[0])).isTrue();
        assertThat(Arrays.equals(object.data(), object(object.info()[0]))).isTrue();
      } else {
        throw new AssertionError(
            "Unexpected "
                + event
                + " after "
                + bytes.size()
                + " bytes and objects "
                + objects
                + session.counters());
      }
    }
    assertThat(Arrays.equals(bytes.toByteArray(), content(0, stream ? STREAM_BYTES : 0))).isTrue();
  }

  private static byte[] object(int number) {
    return content(number, number % 3 == 2 ? number : 200_000 + 4321 * number);
  }

  private static byte[] content(int seed, int size) {
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i++) {
      bytes[i] = (byte) (((i + seed * 7919) * 0x9E3779B1) >>> 24);
    }
    return bytes;
  }
}
