package io.fjm2.api.admin;

import java.util.Objects;

/** The running totals of one topic, in one direction of a link. */
public record TopicReport(String name, Direction direction, long messages, long bytes) {

  /** As the reporting daemon sees it. */
  public enum Direction {
    SENT,
    RECEIVED
  }

  public TopicReport {
    name = Exchange.clip(name);
    Objects.requireNonNull(direction, "direction");
  }
}
