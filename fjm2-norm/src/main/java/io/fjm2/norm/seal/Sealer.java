package io.fjm2.norm.seal;

import io.fjm2.norm.wire.Datagrams;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Seals one party's datagrams. For one thread at a time; each sending thread may have its own. */
public final class Sealer {
  private final RunCipher cipher;
  private byte[] plain = {};
  private byte[] sealed = new byte[Seal.OVERHEAD_BYTES];

  public Sealer(Seal seal) {
    cipher = new RunCipher(seal);
  }

  /**
   * Seals a buffer's remaining bytes, and appends the datagram to {@code out}.
   *
   * @param recipient the only run that can open it, or {@link Seal#ANYONE}
   */
  public void seal(ByteBuffer content, long recipient, ByteBuffer out) {
    seal(content, content.position(), content.remaining(), recipient, out);
  }

  /** Replaces the datagrams of {@code out} with those of a batch, sealed. */
  public void seal(Datagrams batch, long recipient, Datagrams out) {
    out.clear();
    for (int i = 0; i < batch.count(); i++) {
      seal(batch.buffer(), batch.start(i), batch.length(i), recipient, out.buffer());
      out.end();
    }
  }

  /**
   * Appends a greeting to {@code out}.
   *
   * @param answered the greeting that this one answers, if any
   * @param asking whether to ask for an answer, as one must of a sender that is not proven
   * @param nowNs by the clock that this party's {@link Opener} is given
   */
  public void greet(
      @Nullable Greeting answered, boolean asking, ByteBuffer payload, long nowNs, ByteBuffer out) {
    int length = Seal.GREETING_BYTES - Seal.OVERHEAD_BYTES + payload.remaining();
    ByteBuffer.wrap(reserve(length))
        .putLong(nowNs)
        .putLong(answered == null ? Seal.ANYONE : answered.run())
        .putLong(answered == null ? 0 : answered.stamp())
        .put((byte) (asking ? 1 : 0))
        .put(payload.duplicate());
    out.put(sealed, 0, cipher.seal(Seal.GREETING, Seal.ANYONE, plain, length, sealed));
  }

  /** Through arrays, since the JDK's fast AES and GHASH work on nothing else. */
  private void seal(ByteBuffer content, int at, int length, long recipient, ByteBuffer out) {
    content.get(at, reserve(length), 0, length);
    byte kind = recipient == Seal.ANYONE ? Seal.FOR_ANYONE : Seal.FOR_ONE;
    out.put(sealed, 0, cipher.seal(kind, recipient, plain, length, sealed));
  }

  private byte[] reserve(int length) {
    if (plain.length < length) {
      plain = new byte[length];
      sealed = new byte[length + Seal.OVERHEAD_BYTES];
    }
    return plain;
  }
}
