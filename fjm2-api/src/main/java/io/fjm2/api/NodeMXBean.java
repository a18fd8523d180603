package io.fjm2.api;

import java.util.List;
import java.util.Map;

/**
 * A running node, as {@code io.fjm2:type=Node,node=ID}. See {@link NodeStatus} for the meanings.
 */
public interface NodeMXBean {
  String getName();

  /** Returns {@code nio}, {@code epoll} or {@code vm}. */
  String getTransport();

  int getSubscriptions();

  long getMessagesSent();

  String getLimit();

  List<String> getSlowConsumers();

  /** Returns every {@link Counter}, by name. */
  Map<String, Long> getCounters();
}
