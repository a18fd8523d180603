package io.fjm2.race.worker;

import io.fjm2.race.Client;
import io.fjm2.race.Sample;
import io.fjm2.race.Topic;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Connects for the first time in its JVM, sends one message, and waits for the answer. */
final class Newcomer implements Part {
  private static final int LATER_CONNECTIONS = 21;
  private static final int REPLY_LIMIT_SECONDS = 10;

  private final Callable<Client> firstConnection;
  private final Payload payload;
  private final Subscriber replies;
  private final long[] laterNs = new long[LATER_CONNECTIONS];
  private long connectingAtNs;
  private long repliedAtNs;

  Newcomer(Callable<Client> firstConnection, Payload payload) {
    this.firstConnection = firstConnection;
    this.payload = payload;
    replies = new Subscriber(Topic.REPLY, payload, 1, 1);
  }

  @Override
  public void start() throws Exception {
    CompletableFuture<Long> reply = new CompletableFuture<>();
    connectingAtNs = System.nanoTime();
    Client client = firstConnection.call();
    client.subscribe(
        Topic.REPLY,
        (body, offset, length) -> {
          replies.receive(body, offset, length);
          reply.complete(System.nanoTime());
        });
    new Source(Topic.DATA, client.sender(Topic.DATA, Client.DEFAULT_PRIORITY, 0), payload, 0)
        .send();
    repliedAtNs = reply.get(REPLY_LIMIT_SECONDS, TimeUnit.SECONDS);
    for (int i = 0; i < laterNs.length; i++) {
      long startNs = System.nanoTime();
      AutoCloseable connection = client.connectAgain();
      laterNs[i] = System.nanoTime() - startNs;
      connection.close();
    }
    Arrays.sort(laterNs);
  }

  @Override
  public void report(Sample sample) {
    replies.report(sample);
    if (repliedAtNs != 0) {
      sample
          .put(Sample.sent(Topic.DATA), 1)
          .put(Sample.CONNECTING_AT_NS, connectingAtNs)
          .put(Sample.firstArrivalAtNs(Topic.REPLY), repliedAtNs)
          .put(Sample.LATER_CONNECTION_NS, laterNs[laterNs.length / 2]);
    }
  }
}
