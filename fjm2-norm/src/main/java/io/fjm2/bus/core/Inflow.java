package io.fjm2.bus.core;

import io.fjm2.api.Counter;
import io.fjm2.bus.wire.RecordReader;
import io.fjm2.bus.wire.RecordSink;
import io.fjm2.bus.wire.Tally;
import io.fjm2.norm.receiver.SenderSink;
import java.net.InetSocketAddress;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One lane of one publisher, as it arrives.
 *
 * @param <T> the handle on a topic
 */
abstract class Inflow<T> implements SenderSink, RecordSink<T> {
  final NodeContext node;
  final Subscribing subscribing;
  final Upstream upstream;
  final int lane;

  /** The stream is complete for our interests up to this version. */
  long admitted;

  private final RecordReader<T> reader;

  Inflow(
      NodeContext node,
      Subscribing subscribing,
      Upstream upstream,
      int lane,
      Function<RecordSink<T>, RecordReader<T>> newReader) {
    this.node = node;
    this.subscribing = subscribing;
    this.upstream = upstream;
    this.lane = lane;
    reader = newReader.apply(this);
  }

  /** Drops the commits that have begun, since some of their parts may never be read. */
  abstract void abandonCommits();

  void onUnlinked() {
    admitted = 0;
    onStreamBreak();
  }

  /** Returns where it stands in the publisher's own topics, if it keeps track of that. */
  Stream<Arrivals> ownArrivals() {
    return Stream.empty();
  }

  @Override
  public final void onStreamData(byte[] data, int offset, int length, int messageStart) {
    reader.read(data, offset, length, messageStart);
  }

  @Override
  public final void onStreamBreak() {
    reader.reset();
    abandonCommits();
  }

  /** The publisher gets no further credit until it knows whom it must hold back for. */
  @Override
  public boolean mayAnswer() {
    return upstream.synced >= subscribing.log.lastHoldVersion();
  }

  @Override
  public final InetSocketAddress feedbackAddress(InetSocketAddress source) {
    return upstream.peer.address;
  }

  @Override
  public final void onAdmit(int nodeId, int link, long version) {
    if (isForUs(nodeId, link)) {
      admitted = Math.max(admitted, version);
    }
  }

  @Override
  public final boolean isForUs(int nodeId, int link) {
    return nodeId == node.settings.nodeId() && link == upstream.link;
  }

  @Override
  public final void onInvalid() {
    node.counters.increment(Counter.INVALID_RECORDS);
    abandonCommits();
  }

  /** Returns a tally as it concerns an interest of this version, given our link's own lapses. */
  final Tally withOwnLapse(Tally tally, long version) {
    return tally.after(upstream.lapseMs(version, node.host.nanoTime()));
  }
}
