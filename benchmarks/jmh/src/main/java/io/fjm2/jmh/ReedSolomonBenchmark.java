package io.fjm2.jmh;

import static java.util.Objects.requireNonNull;

import io.fjm2.norm.fec.ReedSolomon;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * A block of 32 + 4 segments of 1,400 B. An operation is a source byte, so ops/us reads as MB/s.
 */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(ReedSolomonBenchmark.SOURCES * ReedSolomonBenchmark.SIZE)
public class ReedSolomonBenchmark {
  static final int SOURCES = 32;
  static final int SIZE = 1400;

  /** Decoding rebuilds four lost segments from the parity. */
  @Param({"encode", "decode"})
  public String job = "";

  private final ReedSolomon code = new ReedSolomon();
  private final byte[][] in = new byte[SOURCES][SIZE];
  private final byte[][] out = new byte[4][SIZE];
  private int[] known = {};
  private int[] wanted = {};
  private @Nullable TableCodec table;

  @Setup
  public void checkThatBothAgree() {
    Stream.of(in).forEach(new SplittableRandom(1)::nextBytes);
    wanted = job.equals("encode") ? new int[] {32, 33, 34, 35} : new int[] {3, 11, 12, 30};
    known =
        IntStream.range(0, SOURCES + 4).filter(id -> Arrays.binarySearch(wanted, id) < 0).toArray();
    table = new TableCodec(known, wanted);
    byte[][] expected = Stream.of(tableLookup()).map(byte[]::clone).toArray(byte[][]::new);
    if (!Arrays.deepEquals(fjm2(), expected)) {
      throw new IllegalStateException("The two codecs disagree");
    }
  }

  @Benchmark
  public byte[][] fjm2() {
    code.begin(SOURCES, SOURCES);
    for (int i = 0; i < SOURCES; i++) {
      code.know(known[i], in[i]);
    }
    for (int i = 0; i < wanted.length; i++) {
      code.compute(wanted[i], out[i], SIZE);
    }
    return out;
  }

  /** Its matrix is made beforehand, which flatters its decoding. */
  @Benchmark
  public byte[][] tableLookup() {
    requireNonNull(table).compute(in, out);
    return out;
  }
}
