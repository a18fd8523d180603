package io.fjm2.race;

/** Everything that a trial can measure, in the order of the table. */
public enum Figure {
  RATE("messages/s", Best.HIGHEST),
  SELECTOR_COST("ns a message for each selector", Best.UNRANKED),
  GOODPUT("goodput, Mbit/s", Best.UNRANKED),
  REPAIR_SHARE("repairs, % of data and repair packets", Best.UNRANKED),
  SMALLEST_SHARE("smallest publisher's share, %", Best.UNRANKED),
  TCP_SHARE("TCP's share of goodput, %", Best.UNRANKED),
  ROUND_TRIP_P50("round trip p50, us", Best.LOWEST),
  ROUND_TRIP_P99("round trip p99, us", Best.LOWEST),
  ONE_WAY_P50("one way p50, us", Best.LOWEST),
  ONE_WAY_P99("one way p99, us", Best.LOWEST),
  FIRST_DELIVERY("first connection to first delivery, ms", Best.LOWEST),
  FIRST_REPLY("and to the first reply, ms", Best.LOWEST),
  LATER_CONNECTION("a later connection, ms", Best.LOWEST),
  IDLE_CPU("% of a core", Best.UNRANKED),
  IDLE_PACKETS("packets sent/s", Best.UNRANKED),
  IDLE_OFF_HEAP("direct and mapped buffers, MiB", Best.UNRANKED),
  IDLE_MEMORY("those and all live heap added, MiB", Best.UNRANKED),
  RECOVERY("ms until the store serves", Best.UNRANKED),
  PACKETS("packets a message", Best.UNRANKED),
  MODEL_PACKETS("in the model", Best.UNRANKED),
  FLUSHES("flushes", Best.UNRANKED),
  PROBES("probes", Best.UNRANKED),
  ACKS("ACKs", Best.UNRANKED),
  URGENT_P99("priority 9 p99, ms", Best.LOWEST),
  BULK_P99("priority 0 p99, ms", Best.UNRANKED),
  URGENT_TO_BULK("priority 9 p99, % of priority 0's", Best.UNRANKED),
  PACE_KEPT("pace kept, %", Best.UNRANKED),
  HEAP("live heap of all processes, MiB", Best.UNRANKED),
  HEAP_GROWTH("its growth while measured, MiB", Best.UNRANKED);

  public enum Best {
    HIGHEST,
    LOWEST,
    UNRANKED
  }

  public final String label;
  public final Best best;

  Figure(String label, Best best) {
    this.label = label;
    this.best = best;
  }
}
