package io.fjm2.api;

/** One {@link Counter} of a node, as {@code io.fjm2:type=Counter,node=ID,name=NAME}, for charts. */
public interface CounterMXBean {
  long getCount();
}
