package io.fjm2.jms.client;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;

import io.fjm2.bus.message.Style;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** A producer's delivery options, checked. Each change that changes something makes a new one. */
public record Delivery(boolean persistent, int priority, long timeToLiveMs, long delayMs) {
  public static final Delivery DEFAULT = new Delivery(true, Message.DEFAULT_PRIORITY, 0, 0);

  public int mode() {
    return persistent ? PERSISTENT : NON_PERSISTENT;
  }

  public Delivery withMode(int mode) throws JMSException {
    return with(mode, priority, timeToLiveMs);
  }

  public Delivery withPriority(int newPriority) throws JMSException {
    return with(mode(), newPriority, timeToLiveMs);
  }

  public Delivery withTimeToLive(long ms) throws JMSException {
    return with(mode(), priority, ms);
  }

  public Delivery withDelay(long ms) throws JMSException {
    if (ms < 0) {
      throw new JMSException("The delivery delay is negative: give milliseconds, or 0 for none.");
    }
    return new Delivery(persistent, priority, timeToLiveMs, ms);
  }

  /** Frameworks pass a negative time to live for "none", as other providers let them. */
  Delivery with(int mode, int newPriority, long newTimeToLiveMs) throws JMSException {
    if (mode == mode() && newPriority == priority && newTimeToLiveMs == timeToLiveMs) {
      return this;
    }
    if (mode != PERSISTENT && mode != NON_PERSISTENT) {
      throw new JMSException(mode + " is not a delivery mode: use a constant of DeliveryMode.");
    }
    if (newPriority < 0 || newPriority > Style.MAX_PRIORITY) {
      throw new JMSException(newPriority + " is not a priority: use 0 (lowest) to 9.");
    }
    return new Delivery(mode == PERSISTENT, newPriority, Math.max(0, newTimeToLiveMs), delayMs);
  }

  boolean describes(Style style) {
    return style.persistent() == persistent
        && style.priority() == priority
        && style.timeToLiveMs() == timeToLiveMs
        && style.delayMs() == delayMs;
  }

  Style style(int kind) {
    return new Style(priority, persistent, kind, timeToLiveMs, delayMs);
  }
}
