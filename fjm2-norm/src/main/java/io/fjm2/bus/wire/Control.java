package io.fjm2.bus.wire;

import io.fjm2.api.NodeStatus;
import java.util.List;

/**
 * A control message: the payload of a NORM_CMD(APPLICATION). Every one also says who sent it.
 *
 * @param origin the sending node
 * @param pid its process id, for people
 * @param tracking whether it wants to be told of everyone's interests
 * @param sending whether it has begun to publish
 * @param relaying whether it is a gateway
 * @param terms its settings that the whole domain must share
 * @param body what it says
 */
public record Control(
    long origin,
    int pid,
    boolean tracking,
    boolean sending,
    boolean relaying,
    Terms terms,
    Body body) {
  /** The kinds of control message. */
  public sealed interface Body {}

  /**
   * A heartbeat.
   *
   * @param asking whether everyone should answer with their own
   */
  public record Hello(boolean asking) implements Body {}

  /**
   * A subscriber's changes of interest after version {@code from}, up to version {@code to}.
   *
   * @param target the publisher
   * @param link the subscriber's count of its fresh starts with publishers
   * @param from the version that the publisher is thought to have
   * @param to the version that these changes bring it to
   * @param complete whether that is the latest
   * @param changes in order of version
   */
  public record Interest(
      int target, int link, long from, long to, boolean complete, List<Change> changes)
      implements Body {}

  /**
   * The latest state of one interest.
   *
   * @param version when it last changed
   * @param hold whether this is about holding the pattern's publishers back, not about subscribing
   * @param on whether it is in force
   * @param pattern what it applies to
   * @param note for a hold, the slow consumer; for a claim, when it was made
   */
  public record Change(long version, boolean hold, boolean on, String pattern, String note) {}

  /**
   * A publisher's answer to {@link Interest}; with link 0, a request for one.
   *
   * @param target the subscriber
   * @param link as in the request
   * @param grant the publisher's count of its fresh starts with subscribers
   * @param version the version that it now has
   * @param inForce the version that is in force beyond it too, if it is a gateway
   */
  public record Synced(int target, int link, int grant, long version, long inForce)
      implements Body {}

  /**
   * A gateway's word that the nodes beyond it have confirmed all before a mark.
   *
   * @param target the publisher
   * @param lane the stream that had the mark
   * @param mark its number
   */
  public record Passed(int target, int lane, long mark) implements Body {}

  /**
   * A request for everyone's {@link Status}.
   *
   * @param toAll whether to answer to the group, rather than by unicast
   */
  public record Inquiry(boolean toAll) implements Body {}

  /**
   * An answer to that.
   *
   * @param status whose name is not sent
   */
  public record Status(NodeStatus status) implements Body {}

  /**
   * A goodbye, which speaks for the subscribers whose node ids lie in a range.
   *
   * @param lowestId the start of the range, signed
   * @param highestId its end
   * @param square those in the range that have confirmed everything
   */
  public record Bye(int lowestId, int highestId, List<Synced> square) implements Body {}
}
