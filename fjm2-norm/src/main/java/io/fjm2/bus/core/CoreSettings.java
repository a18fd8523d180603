package io.fjm2.bus.core;

import io.fjm2.bus.message.Origin;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.FecScheme;
import java.util.random.RandomGenerator;

/**
 * What is fixed for the life of a node.
 *
 * @param origin this node; see {@link #newOriginId}
 * @param pid its process id
 * @param datagramSize the largest UDP payload to send
 * @param socketBufferBytes the memory that the kernel grants the receiving socket
 * @param maxMessageSize the largest message or commit to accept
 * @param maxRate in bits per second; 0 for no cap
 * @param proactiveParity parity segments to send after every block
 * @param repairPercent the share of the allowed rate that repairs may take
 * @param terms what the whole domain must agree on
 * @param local whether the domain is one LAN
 * @param alone whether no other node can exist, so that there is nobody to listen for
 */
public record CoreSettings(
    Origin origin,
    int pid,
    int datagramSize,
    int socketBufferBytes,
    int maxMessageSize,
    long maxRate,
    int proactiveParity,
    int repairPercent,
    Terms terms,
    boolean local,
    boolean alone) {

  /** The low bits of a NORM id name a lane; with both set, the node itself. */
  private static final int LANE_BITS = 3;

  /** Returns a random id that gives none of NORM's reserved node ids. */
  public static long newOriginId(RandomGenerator random) {
    return random.nextLong(1L << 38, Long.MAX_VALUE);
  }

  /** Returns the name by which people know a node. */
  public static Origin origin(long id, int pid, String address) {
    return new Origin(id, pid + "@" + address + "#" + Integer.toHexString(nodeId(id)));
  }

  static int nodeId(long originId) {
    return (int) (originId >>> 32) | LANE_BITS;
  }

  static int instanceId(long originId) {
    return (int) originId & 0xFFFF;
  }

  int nodeId() {
    return nodeId(origin.id());
  }

  /** Returns how many streams a node has: the three lanes of group 0, then those of group 1. */
  public int laneCount() {
    return Lane.COUNT * terms.groups();
  }

  /** Returns what all the NORM ids of one node have in common. */
  int family(int normId) {
    return normId | (Integer.highestOneBit(2 * terms.groups() - 1) * 4 - 1);
  }

  static int streamId(int nodeId, int lane) {
    return ((nodeId & ~LANE_BITS) ^ ((lane / Lane.COUNT) << 2)) | (lane % Lane.COUNT);
  }

  /** Returns the lane that an id of a node's family stands for, or -1 if none. */
  int laneOf(int normId, int nodeId) {
    int lane = ((normId ^ nodeId) >>> 2) * Lane.COUNT + (normId & LANE_BITS);
    return (normId & LANE_BITS) == LANE_BITS || lane >= laneCount() ? -1 : lane;
  }

  SenderSettings lane(int lane) {
    return new SenderSettings(
        streamId(nodeId(), lane),
        instanceId(origin.id()),
        FecScheme.SMALL_BLOCK,
        datagramSize,
        proactiveParity,
        repairPercent,
        false,
        local,
        0);
  }
}
