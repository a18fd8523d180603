package io.fjm2.norm.domain;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the nodes of a unicast domain tell each other of its membership.
 *
 * @param kind what it says
 * @param turns how many more calls may follow from this one
 * @param sender the sending node's random id
 * @param challenge what the sender wants back, as proof that we receive at our address
 * @param echo our own challenge, if the sender has it
 * @param members for a {@link Kind#LIST}
 */
record MeshMessage(
    Kind kind, int turns, long sender, long challenge, long echo, List<Member> members) {
  /** In the order of their codes. */
  enum Kind {
    /** Asks for an answer. */
    CALL,
    /** An answer, or a sign of life. */
    HERE,
    /** As {@link #HERE}, and asks for a list. */
    WHO,
    LIST,
    BYE
  }

  record Member(long id, InetSocketAddress address) {}

  /** Padded to more than the notice with which a node of another key refuses it. */
  static final int HEADER_BYTES = 36;

  /** Padded to the IP packet of the call that it causes, so that a list amplifies nothing. */
  static final int MEMBER_BYTES = HEADER_BYTES + 48;

  private static final int FIRST_CODE = 0xA0;
  private static final int ADDRESS_BYTES = 16;
  private static final Kind[] KINDS = Kind.values();

  static boolean isOne(ByteBuffer datagram) {
    return datagram.hasRemaining() && (datagram.get(datagram.position()) & 0xF0) == FIRST_CODE;
  }

  /** Reads a datagram that {@link #isOne}; returns null if it is malformed. */
  static @Nullable MeshMessage read(ByteBuffer datagram) {
    ByteBuffer in = datagram.slice();
    int code = in.get() & 0xF;
    if (code >= KINDS.length || in.limit() < HEADER_BYTES) {
      return null;
    }
    try {
      int turns = in.get() & 0xFF;
      long sender = in.getLong();
      long challenge = in.getLong();
      long echo = in.getLong();
      List<Member> members = new ArrayList<>();
      for (int at = HEADER_BYTES; at + MEMBER_BYTES <= in.limit(); at += MEMBER_BYTES) {
        long id = in.position(at).getLong();
        byte[] address = new byte[ADDRESS_BYTES];
        in.get(address);
        members.add(
            new Member(id, new InetSocketAddress(InetAddress.getByAddress(address), in.getChar())));
      }
      return new MeshMessage(KINDS[code], turns, sender, challenge, echo, members);
    } catch (BufferUnderflowException | UnknownHostException e) {
      return null;
    }
  }

  ByteBuffer toDatagram() {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + members.size() * MEMBER_BYTES);
    out.put((byte) (FIRST_CODE + List.of(KINDS).indexOf(kind))).put((byte) turns);
    out.putLong(sender).putLong(challenge).putLong(echo);
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      byte[] address = member.address().getAddress().getAddress();
      out.position(HEADER_BYTES + i * MEMBER_BYTES).putLong(member.id());
      if (address.length < ADDRESS_BYTES) {
        out.putLong(0).putInt(0xFFFF); // IPv4-mapped: RFC 4291, section 2.5.5.2
      }
      out.put(address).putChar((char) member.address().getPort());
    }
    return out.clear();
  }
}
