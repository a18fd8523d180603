package io.fjm2.norm.wire;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of one received NORM message. After {@link #parse} accepts one, the fields that
 * belong to its type are set, until the next call.
 */
public final class NormPacket {
  private enum Verdict {
    VALID,
    /** Truncated, or not NORM. */
    INVALID,
    /** NORM, but with a type, command or FEC id that we do not use. */
    FOREIGN
  }

  private static final int SENDER_HEADER_BYTES = 16;
  private static final int FEEDBACK_HEADER_BYTES = 24;

  public ByteBuffer buffer = ByteBuffer.allocate(0);
  public int type;
  public int sequence;
  public int sourceId;

  /** The sender's instance, in feedback too. */
  public int instanceId;

  /** The flags of DATA and INFO, the sub-type of CMD, the type of ACK. */
  public int subtype;

  public int grttCode;
  public int backoffFactor;
  public int groupSizeCode;

  /** For DATA, INFO (the object only), FLUSH, SQUELCH and ACK(FLUSH). */
  public final SymbolId id = new SymbolId();

  /** In feedback, the sender that it is for. */
  public int serverId;

  /** The time in a probe or its echo in feedback, in microseconds; 0 for none. */
  public long timeUs;

  public int probeSequence;
  public boolean asksForRate;

  /**
   * Set for a SQUELCH that concerns one node. It travels as an application command, which other
   * implementations will not mistake for their own.
   */
  public boolean hasAddressee;

  public int addressee;
  public boolean hasProgress;
  public final Progress progress = new Progress();
  public int payloadAt;
  public int payloadLength;

  private int ftiAt;

  /**
   * Reads the buffer's remaining bytes, without moving it; returns false, and counts, if unusable.
   */
  public boolean parse(ByteBuffer datagram, Counters counters) {
    Verdict verdict = parse(datagram);
    if (verdict != Verdict.VALID) {
      counters.increment(
          verdict == Verdict.INVALID ? Counter.INVALID_DATAGRAMS : Counter.FOREIGN_DATAGRAMS);
    }
    return verdict == Verdict.VALID;
  }

  private Verdict parse(ByteBuffer datagram) {
    buffer = datagram;
    int at = datagram.position();
    int length = datagram.remaining();
    if (length < SENDER_HEADER_BYTES) {
      return Verdict.INVALID;
    }
    int first = datagram.getInt(at);
    int headerBytes = (first >>> 16 & 0xFF) * 4;
    if (first >>> 28 != Norm.VERSION || headerBytes < SENDER_HEADER_BYTES || headerBytes > length) {
      return Verdict.INVALID;
    }
    type = first >>> 24 & 0xF;
    sequence = first & 0xFFFF;
    sourceId = datagram.getInt(at + 4);
    payloadAt = at + headerBytes;
    payloadLength = length - headerBytes;
    ftiAt = -1;
    asksForRate = false;
    hasAddressee = false;
    hasProgress = false;
    return switch (type) {
      case Norm.INFO, Norm.DATA, Norm.CMD -> parseFromSender(at);
      case Norm.NACK, Norm.ACK -> parseFeedback(at);
      default -> Verdict.FOREIGN;
    };
  }

  /** Guesses, without checking it, whether a datagram asks for a confirmation or gives one. */
  public static boolean isFlushOrAck(ByteBuffer datagram) {
    int at = datagram.position();
    int type = datagram.remaining() < SENDER_HEADER_BYTES ? 0 : datagram.get(at) & 0xF;
    return type == Norm.ACK
        || (type == Norm.CMD && datagram.get(at + 12) == Norm.CMD_FLUSH)
        || (type == Norm.DATA && (datagram.get(at + 12) & Norm.FLAG_CONFIRM) != 0);
  }

  public boolean isFeedback() {
    return type == Norm.NACK || type == Norm.ACK;
  }

  public boolean isCommand(int command) {
    return type == Norm.CMD && subtype == command;
  }

  /** Returns the EXT_FTI, if there is one, as a new object. */
  public @Nullable Fti fti() {
    return ftiAt < 0 ? null : Fti.read(id.scheme, buffer, ftiAt);
  }

  /** Says whether a FLUSH asks this node for an ACK. */
  public boolean lists(int nodeId) {
    for (int at = payloadAt; at + 4 <= payloadAt + payloadLength; at += 4) {
      if (buffer.getInt(at) == nodeId) {
        return true;
      }
    }
    return false;
  }

  private Verdict parseFromSender(int at) {
    int word = buffer.getInt(at + 8);
    instanceId = word >>> 16;
    grttCode = word >>> 8 & 0xFF;
    backoffFactor = word >>> 4 & 0xF;
    groupSizeCode = word & 0xF;
    subtype = buffer.get(at + 12) & 0xFF;
    if (type != Norm.CMD) {
      return parseSymbolId(at);
    }
    return switch (subtype) {
      case Norm.CMD_FLUSH, Norm.CMD_SQUELCH -> parseSymbolId(at);
      case Norm.CMD_CC -> {
        probeSequence = buffer.getChar(at + 14);
        yield parseTime(at);
      }
      case Norm.CMD_EOT, Norm.CMD_APPLICATION -> parseExtensions(at + SENDER_HEADER_BYTES);
      default -> Verdict.FOREIGN;
    };
  }

  private Verdict parseSymbolId(int at) {
    FecScheme scheme = FecScheme.withId(buffer.get(at + 13) & 0xFF);
    if (scheme == null) {
      return Verdict.FOREIGN;
    }
    if (type == Norm.INFO) {
      id.set(scheme, buffer.getChar(at + 14), 0, 0, 0);
      return parseExtensions(at + SENDER_HEADER_BYTES);
    }
    int end = at + SENDER_HEADER_BYTES + scheme.payloadIdBytes;
    if (end > payloadAt) {
      return Verdict.INVALID;
    }
    id.read(scheme, buffer, at + 12);
    return parseExtensions(end);
  }

  private Verdict parseFeedback(int at) {
    serverId = buffer.getInt(at + 8);
    instanceId = buffer.getChar(at + 12);
    subtype = buffer.get(at + 14) & 0xFF;
    if (type == Norm.ACK
        && subtype == Norm.ACK_FLUSH
        && id.readItem(buffer, payloadAt, payloadAt + payloadLength) == 0) {
      return Verdict.INVALID;
    }
    return parseTime(at);
  }

  /** Probes and feedback both end their fixed header with a time. */
  private Verdict parseTime(int at) {
    if (at + FEEDBACK_HEADER_BYTES > payloadAt) {
      return Verdict.INVALID;
    }
    timeUs =
        Integer.toUnsignedLong(buffer.getInt(at + 16)) * 1_000_000
            + Integer.toUnsignedLong(buffer.getInt(at + 20));
    return parseExtensions(at + FEEDBACK_HEADER_BYTES);
  }

  private Verdict parseExtensions(int from) {
    int at = from;
    while (at < payloadAt) {
      int kind = buffer.get(at) & 0xFF;
      int words = kind >= 128 ? 1 : buffer.get(at + 1) & 0xFF;
      if (words == 0 || at + words * 4 > payloadAt) {
        return Verdict.INVALID;
      }
      if (kind == Norm.EXT_FTI && words >= id.scheme.ftiWords) {
        ftiAt = at;
      } else if (kind == Norm.EXT_PROGRESS && words >= Progress.WORDS) {
        hasProgress = true;
        progress.read(buffer, at);
      } else if (kind == Norm.EXT_SKIP
          && isCommand(Norm.CMD_APPLICATION)
          && id.readItem(buffer, at + 8, at + words * 4) > 0) {
        subtype = Norm.CMD_SQUELCH;
        hasAddressee = true;
        addressee = buffer.getInt(at + 4);
      } else if (kind == Norm.EXT_RATE) {
        asksForRate = true;
      }
      at += words * 4;
    }
    return Verdict.VALID;
  }
}
