package io.fjm2.race.worker;

import io.fjm2.race.Client;
import io.fjm2.race.Faults;
import io.fjm2.race.Sample;
import io.fjm2.race.Topic;

/**
 * One end of a round trip: it answers each message from the thread that delivered it. The end that
 * opens the exchange also times it.
 */
final class Relay implements Part, Client.Receiver {
  private final Subscriber incoming;
  private final Source outgoing;
  private final boolean opens;
  private final Latencies roundTrips = new Latencies();
  private long sentNs;
  private volatile long firstArrivalAtNs;
  private volatile boolean stopped;
  private volatile boolean finished;

  Relay(Subscriber incoming, Source outgoing, boolean opens) {
    this.incoming = incoming;
    this.outgoing = outgoing;
    this.opens = opens;
  }

  @Override
  public void start() {
    if (opens) {
      Part.spawn("ping", this::send);
    }
  }

  @Override
  public synchronized void receive(byte[] body, int offset, int length) {
    if (opens) {
      roundTrips.recordSince(sentNs);
    }
    if (firstArrivalAtNs == 0) {
      firstArrivalAtNs = System.nanoTime();
    }
    incoming.receive(body, offset, length);
    if (opens && stopped) {
      finished = true;
    } else {
      send();
    }
  }

  private synchronized void send() {
    try {
      sentNs = System.nanoTime();
      outgoing.send();
    } catch (Exception e) {
      Faults.record(e);
    }
  }

  @Override
  public void stop() {
    stopped = true;
  }

  @Override
  public void report(Sample sample) {
    outgoing.report(sample, opens && !finished);
    incoming.report(sample);
    if (firstArrivalAtNs != 0) {
      sample.put(Sample.firstArrivalAtNs(incoming.topic()), firstArrivalAtNs);
    }
    roundTrips.report(sample, Topic.REPLY);
  }
}
