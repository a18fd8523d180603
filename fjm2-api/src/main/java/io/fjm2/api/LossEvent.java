package io.fjm2.api;

import java.util.OptionalLong;

/**
 * Reports messages that a consumer should have had and will not get.
 *
 * @param cause why they are lost
 * @param publisher the publishing node, as {@code pid@address#id}
 * @param topic their topic; or the subscription's pattern, where the topic is not known
 * @param count how many, where that is known; if it is not, there may have been none
 */
public record LossEvent(Cause cause, String publisher, String topic, OptionalLong count) {
  /** Why messages were lost. */
  public enum Cause {
    /** The two nodes were out of touch while the messages were sent. */
    CUT_OFF,
    /** The publisher fell silent without a goodbye, so its last messages may be missing. */
    PUBLISHER_VANISHED,
    /** The consumer's backlog was full, under {@code slowConsumer=drop}. */
    SLOW_CONSUMER,
    /** A message was larger than this node's {@code maxMessageSize}. */
    TOO_LARGE,
    /** The store refused, or never got, what this connection sent without waiting for it. */
    NOT_STORED
  }

  @Override
  public String toString() {
    String amount = count.isPresent() ? "Lost " + count.getAsLong() : "May have lost some";
    String why =
        switch (cause) {
          case CUT_OFF -> "the nodes were out of touch";
          case PUBLISHER_VANISHED -> "it vanished without a goodbye";
          case SLOW_CONSUMER -> "a consumer's backlog was full (slowConsumer=drop)";
          case TOO_LARGE -> "over this node's maxMessageSize; raise it to match the publisher's";
          case NOT_STORED -> "the store refused them, or was out of reach";
        };
    return amount + " messages on " + topic + " from " + publisher + ": " + why;
  }
}
