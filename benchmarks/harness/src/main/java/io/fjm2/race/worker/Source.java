package io.fjm2.race.worker;

import io.fjm2.race.Client;
import io.fjm2.race.Sample;
import io.fjm2.race.Topic;
import java.util.concurrent.atomic.AtomicLong;

/** Makes, sends and counts one publisher's messages to one topic, for one thread at a time. */
final class Source {
  private final Topic topic;
  private final Client.Sender sender;
  private final Payload payload;
  private final int publisher;
  private final byte[] body;
  private final AtomicLong sent = new AtomicLong();

  Source(Topic topic, Client.Sender sender, Payload payload, int publisher) {
    this.topic = topic;
    this.sender = sender;
    this.payload = payload;
    this.publisher = publisher;
    body = new byte[payload.size()];
  }

  void send() throws Exception {
    send(payload.isTimed() ? System.nanoTime() : 0);
  }

  void send(long timeNs) throws Exception {
    long sequence = sent.getPlain();
    payload.write(body, publisher, sequence);
    if (payload.isTimed()) {
      Payload.writeTime(body, timeNs);
    }
    sender.send(body);
    sent.setRelease(sequence + 1);
  }

  void finish() throws Exception {
    sender.finish();
  }

  void report(Sample sample, boolean sending) {
    if (sending) {
      sample.put(Sample.SENDING, true);
    }
    sample.add(Sample.sent(topic), sent.get());
  }
}
