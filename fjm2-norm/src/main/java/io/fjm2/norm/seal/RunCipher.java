package io.fjm2.norm.seal;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import org.jspecify.annotations.Nullable;

/** AES-256-GCM under the keys of one run. For one thread at a time. */
final class RunCipher {
  /** A key seals at most 2^23 datagrams, the limit that RFC 9001, section 6.6 works out. */
  private static final int EPOCH_BITS = 23;

  private static final int NONCE_BYTES = 12;

  private final Seal seal;
  private final Cipher cipher;
  private final ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);

  /** The header, and the recipient, who is not named on the wire. */
  private final ByteBuffer associated = ByteBuffer.allocate(Seal.HEADER_BYTES + Long.BYTES);

  private @Nullable SecretKey key;
  private long keyRun;
  private long keyEpoch;

  RunCipher(Seal seal) {
    this.seal = seal;
    try {
      cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK lacks AES-GCM", e);
    }
  }

  /** Writes a whole datagram to {@code out}, and returns its length. */
  int seal(byte kind, long recipient, byte[] plain, int length, byte[] out) {
    try {
      begin(Cipher.ENCRYPT_MODE, kind, seal.run, seal.nextCounter(), recipient);
      System.arraycopy(associated.array(), 0, out, 0, Seal.HEADER_BYTES);
      return Seal.HEADER_BYTES + cipher.doFinal(plain, 0, length, out, Seal.HEADER_BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot seal a datagram", e);
    }
  }

  /** Opens a datagram that has an array; returns the length of its content, or -1. */
  int open(ByteBuffer datagram, byte[] plain) {
    int at = datagram.position();
    byte kind = datagram.get(at);
    try {
      begin(
          Cipher.DECRYPT_MODE,
          kind,
          datagram.getLong(at + 1),
          datagram.getLong(at + 1 + Long.BYTES),
          kind == Seal.FOR_ONE ? seal.run : Seal.ANYONE);
      return cipher.doFinal(
          datagram.array(),
          datagram.arrayOffset() + at + Seal.HEADER_BYTES,
          datagram.remaining() - Seal.HEADER_BYTES,
          plain,
          0);
    } catch (AEADBadTagException e) {
      return -1;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot open a datagram", e);
    }
  }

  private void begin(int mode, byte kind, long run, long counter, long recipient)
      throws GeneralSecurityException {
    if (key == null || run != keyRun || counter >>> EPOCH_BITS != keyEpoch) {
      keyRun = run;
      keyEpoch = counter >>> EPOCH_BITS;
      key = seal.key.derive(seal.purpose, run, keyEpoch);
    }
    nonce.put(0, kind).putLong(NONCE_BYTES - Long.BYTES, counter);
    cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * Seal.TAG_BYTES, nonce.array()));
    associated.clear().put(kind).putLong(run).putLong(counter).putLong(recipient);
    // The key and the nonce bind the whole header already, and the JDK is slow on associated data.
    if (kind == Seal.FOR_ONE) {
      cipher.updateAAD(associated.array());
    }
  }
}
