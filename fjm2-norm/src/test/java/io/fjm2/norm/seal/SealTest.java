package io.fjm2.norm.seal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.seal.Opener.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SealTest {
  private static final byte[] SECRET = "prices.usd is 1.25".getBytes(UTF_8);
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  @TempDir Path folder;
  private SharedKey key;
  private long nowNs;

  private final class Party {
    final Counters counters = new Counters();
    final Seal seal;
    final Sealer sealer;
    final Opener opener;

    Party(SharedKey key, String purpose) {
      seal = new Seal(key, purpose);
      sealer = new Sealer(seal);
      opener = new Opener(seal, counters);
    }

    Party() {
      this(key, "test");
    }

    byte[] data(long recipient) {
      return written(out -> sealer.seal(ByteBuffer.wrap(SECRET), recipient, out));
    }

    byte[] greeting(@Nullable Greeting answered) {
      return written(out -> sealer.greet(answered, true, NOTHING, nowNs, out));
    }

    Verdict open(byte[] datagram) {
      return opener.open(ByteBuffer.wrap(datagram), nowNs);
    }

    byte[] answer(byte[] greeting) {
      assertThat(open(greeting)).isEqualTo(Verdict.GREETING);
      return greeting(opener.greeting());
    }

    /** Returns the two greetings that this party sent. */
    List<byte[]> meet(Party other) {
      byte[] first = greeting(null);
      byte[] last = answer(other.answer(first));
      assertThat(other.open(last)).isEqualTo(Verdict.GREETING);
      assertThat(other.opener.greeting().proven()).isTrue();
      return List.of(first, last);
    }
  }

  private static byte[] written(Consumer<ByteBuffer> write) {
    ByteBuffer out = ByteBuffer.allocate(200);
    write.accept(out);
    return Arrays.copyOf(out.array(), out.position());
  }

  private SharedKey keyIn(String text) throws IOException {
    return SharedKey.read(Files.writeString(folder.resolve("key"), text));
  }

  @BeforeEach
  void makeKey() throws IOException {
    key = keyIn(SharedKey.generate());
  }

  @Test
  void dataCrossesOnceBothRunsAreProven() {
    Party alpha = new Party();
    Party beta = new Party();
    assertThat(beta.open(alpha.data(Seal.ANYONE))).isEqualTo(Verdict.UNPROVEN);
    alpha.meet(beta);
    byte[] datagram = alpha.data(beta.seal.run());
    assertThat(datagram).hasSize(SECRET.length + Seal.OVERHEAD_BYTES);
    assertThat(new String(datagram, UTF_8)).doesNotContain("prices");
    assertThat(beta.open(datagram)).isEqualTo(Verdict.DATA);
    assertThat(beta.opener.content()).isEqualTo(ByteBuffer.wrap(SECRET));
    assertThat(alpha.open(beta.data(Seal.ANYONE))).isEqualTo(Verdict.DATA);
    assertThat(alpha.open(datagram)).isEqualTo(Verdict.OWN);
  }

  @Test
  void everyAlteredBitAndEveryCutIsRefusedAndHarmsNothing() {
    Party alpha = new Party();
    Party beta = new Party();
    alpha.meet(beta);
    byte[] datagram = alpha.data(beta.seal.run());
    for (int bit = 0; bit < 8 * datagram.length; bit++) {
      byte[] altered = datagram.clone();
      altered[bit / 8] ^= (byte) (1 << bit % 8);
      assertThat(beta.open(altered)).isEqualTo(Verdict.UNAUTHENTIC);
      assertThat(beta.open(Arrays.copyOf(datagram, bit / 8))).isEqualTo(Verdict.UNAUTHENTIC);
    }
    assertThat(beta.counters.get(Counter.UNAUTHENTIC_DATAGRAMS)).isEqualTo(16L * datagram.length);
    assertThat(beta.open(datagram)).isEqualTo(Verdict.DATA);
  }

  @Test
  void anotherKeyPurposeOrRecipientOpensNothing() throws IOException {
    Party alpha = new Party();
    Party beta = new Party();
    Party gamma = new Party();
    alpha.meet(beta);
    alpha.meet(gamma);
    assertThat(gamma.open(alpha.data(beta.seal.run()))).isEqualTo(Verdict.UNAUTHENTIC);
    assertThat(new Party(key, "other").open(alpha.greeting(null))).isEqualTo(Verdict.UNAUTHENTIC);
    assertThat(new Party(keyIn(SharedKey.generate()), "test").open(alpha.greeting(null)))
        .isEqualTo(Verdict.UNAUTHENTIC);
  }

  @Test
  void reorderedDatagramsPassOnceEach() {
    Party alpha = new Party();
    Party beta = new Party();
    alpha.meet(beta);
    Random random = new Random(1);
    List<byte[]> all = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      List<byte[]> some = new ArrayList<>();
      IntStream.range(0, 3000).forEach(unused -> some.add(alpha.data(Seal.ANYONE)));
      Collections.shuffle(some, random);
      assertThat(some).allMatch(datagram -> beta.open(datagram) == Verdict.DATA);
      all.addAll(some);
    }
    assertThat(all).allMatch(datagram -> beta.open(datagram) == Verdict.REPLAYED);
    assertThat(beta.counters.get(Counter.REPLAYED_DATAGRAMS)).isEqualTo(all.size());
  }

  @Test
  void recordingIsUselessAfterRestart() {
    Party alpha = new Party();
    List<byte[]> greetings = alpha.meet(new Party());
    byte[] recorded = alpha.data(Seal.ANYONE);
    Party restarted = new Party();
    assertThat(restarted.open(greetings.get(0))).isEqualTo(Verdict.GREETING);
    assertThat(restarted.opener.greeting().proven()).isFalse();
    assertThat(restarted.open(greetings.get(1))).isEqualTo(Verdict.UNPROVEN);
    assertThat(restarted.open(recorded)).isEqualTo(Verdict.UNPROVEN);
    alpha.meet(restarted);
    assertThat(restarted.open(recorded)).isEqualTo(Verdict.REPLAYED);
  }

  @Test
  void recordedProofDoesNotReviveForgottenRun() {
    Party alpha = new Party();
    Party beta = new Party();
    byte[] proof = alpha.meet(beta).get(1);
    nowNs += SECONDS.toNanos(61);
    new Party().meet(beta);
    assertThat(beta.open(proof)).isEqualTo(Verdict.UNPROVEN);
  }

  @Test
  void keyFilesWorkAsPeopleSaveThem() throws IOException {
    String text = SharedKey.generate();
    assertThat(keyIn("\uFEFF\r\n  " + text.toUpperCase(Locale.ROOT) + " \r\n\r\n"))
        .isEqualTo(keyIn(text));
    assertThatThrownBy(() -> keyIn(text.substring(1)))
        .hasMessageContaining("keygen")
        .hasMessageNotContaining(text.substring(1));
    assertThatThrownBy(() -> SharedKey.read(folder.resolve("absent")))
        .hasMessageContaining("absent");
  }
}
