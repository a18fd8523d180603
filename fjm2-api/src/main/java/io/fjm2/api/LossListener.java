package io.fjm2.api;

/** Hears of lost messages. It is called on a thread of its own, one event at a time. */
@FunctionalInterface
public interface LossListener {
  void onLoss(LossEvent event);
}
