package io.fjm2.api.admin;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Optional;

/**
 * The admin's datagram to one daemon, when the list has changed or an order waits. It only makes
 * the daemon renew early, so losing it costs a second at most.
 *
 * <p>The run id and the renewal's number are the daemon's own. That makes a replay show after
 * either side has restarted, with no clock and nothing on disk.
 *
 * @param runId of the daemon that it is for
 * @param renewal the number of that daemon's last renewal
 * @param sequence rises with each announcement of an admin's run
 */
public record Announcement(long runId, long renewal, long sequence, long listVersion) {
  /** "FJA", and the format's version. */
  private static final int MAGIC = 0x464a4101;

  private static final int SIGNED_BYTES = Integer.BYTES + 4 * Long.BYTES;
  public static final int BYTES = SIGNED_BYTES + 32;

  public byte[] encode(AdminToken token) {
    ByteBuffer out = ByteBuffer.allocate(BYTES);
    out.putInt(MAGIC).putLong(runId).putLong(renewal).putLong(sequence).putLong(listVersion);
    return out.put(token.sign(out.array(), SIGNED_BYTES)).array();
  }

  /** Tells whether a datagram has the size and the start of this version's announcements. */
  public static boolean isWellFormed(byte[] datagram) {
    return datagram.length == BYTES && ByteBuffer.wrap(datagram).getInt() == MAGIC;
  }

  /** Returns nothing unless the datagram is well formed and was signed with this token. */
  public static Optional<Announcement> decode(byte[] datagram, AdminToken token) {
    if (!isWellFormed(datagram)
        || !MessageDigest.isEqual(
            token.sign(datagram, SIGNED_BYTES),
            Arrays.copyOfRange(datagram, SIGNED_BYTES, BYTES))) {
      return Optional.empty();
    }
    ByteBuffer in = ByteBuffer.wrap(datagram).position(Integer.BYTES);
    return Optional.of(new Announcement(in.getLong(), in.getLong(), in.getLong(), in.getLong()));
  }

  /** Tells whether this is for the same run as another, and was made after it. */
  public boolean follows(Announcement other) {
    return runId == other.runId
        && (renewal == other.renewal ? sequence > other.sequence : renewal > other.renewal);
  }
}
