package io.fjm2.store;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counter;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.store.queue.Ledger;
import io.fjm2.store.queue.Taker;
import io.fjm2.store.wire.Channel;
import io.fjm2.store.wire.Greeting;
import io.fjm2.store.wire.Protocol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store's one thread. Each turn takes the requests that have come, delivers, writes all that
 * changed as one record, and only then tells clients. What comes meanwhile makes the next record.
 */
final class Server {
  /**
   * As long as the bus waits for a silent node. Beats are counted, so our own pauses do not count.
   */
  static final int MAX_SILENT_BEATS = 20;

  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final int MAX_ATTACHMENTS = 1 << 16;
  private static final int TURN_BYTES = 2 << 20;
  private static final int TURN_REQUESTS = 1 << 14;

  /** How long acknowledgements that nobody waits for may wait to share another's sync. */
  private static final long LAZY_NS = MILLISECONDS.toNanos(20);

  private static final long POLL_NS = MICROSECONDS.toNanos(250);
  private static final long DISK_RETRY_MS = 100;

  /** What a request may have beside its messages: mostly the keys that it acknowledges. */
  private static final long REQUEST_SLACK_BYTES = 16 << 20;

  private final Bus bus;
  private final Inbox inbox;
  private final Ledger ledger;
  private final Catalog catalog;
  private final Commits commits;
  private final Calls calls;
  private final Publisher publisher;
  private final Subscription hellos;
  private final SecureRandom random = new SecureRandom();
  private final long run = random.nextLong();
  private final Map<Long, Attachment> byLink = new HashMap<>();
  private final Map<Long, Attachment> byToken = new HashMap<>();

  /** Those with something to send or to answer, and those with outcomes to record. */
  private final Set<Attachment> active = new LinkedHashSet<>();

  private final Set<Attachment> deciding = new LinkedHashSet<>();

  private final AtomicLong unsentBytes = new AtomicLong();
  private long beatAtNs = System.nanoTime();
  private long commitAtNs;
  private boolean commitPlanned;
  private boolean awaited;
  private boolean compacting = true;

  Server(Bus bus, Inbox inbox, Ledger ledger) throws BusException {
    this.bus = bus;
    this.inbox = inbox;
    this.ledger = ledger;
    catalog = new Catalog(bus, ledger);
    commits = new Commits(ledger, catalog);
    calls = new Calls(ledger, catalog, attachment -> drop(attachment, true));
    publisher = bus.newLinkPublisher();
    bus.beginSubscribing(Protocol.storeTopic(run), inbox, null, "the store")
        .setHandler(this::onFrame);
    // Last, so that whoever can find the store has its markers too.
    hellos = bus.subscribe(Protocol.HELLO_TOPIC, inbox, null, "the store");
    hellos.setHandler(this::onHello);
    inbox.setPaused(false);
  }

  void turn() throws IOException, InterruptedException {
    boolean more = inbox.dispatch(idleNs());
    for (int left = TURN_REQUESTS;
        more && left > 0 && ledger.journal.batchBytes() < TURN_BYTES;
        left--) {
      more = inbox.dispatch(0);
    }
    long nowNs = System.nanoTime();
    if (nowNs - beatAtNs >= 0) {
      beatAtNs = nowNs + Protocol.BEAT_NS;
      beat();
    }
    long nowMs = System.currentTimeMillis();
    ledger.sweep(nowMs);
    ledger.dispatch.run(nowMs);
    compacting = ledger.compact();
    for (Attachment attachment : active) {
      attachment.answerDeferred();
      awaited |= attachment.hasStaged();
    }
    if (!commitPlanned && (ledger.journal.batchBytes() > 0 || !deciding.isEmpty())) {
      commitPlanned = true;
      commitAtNs = nowNs + LAZY_NS;
    }
    if (awaited || compacting || (commitPlanned && nowNs - commitAtNs >= 0) || more) {
      if (!commit()) {
        Thread.sleep(DISK_RETRY_MS);
        return;
      }
    }
    active.removeIf(
        attachment -> attachment.flush(ledger.dispatch) && attachment.deferred.isEmpty());
  }

  void stop() throws IOException {
    hellos.close();
    if (commit()) {
      ledger.finish();
      for (Attachment attachment : byLink.values()) {
        attachment.stage(Protocol.STOPPING);
        attachment.flush(ledger.dispatch);
      }
    }
  }

  private boolean commit() throws IOException {
    for (Attachment attachment : deciding) {
      if (attachment.recordOwed) {
        attachment.recordOwed = false;
        ledger.record(attachment.hello.link(), attachment.outcomes);
      }
      attachment.confirm();
    }
    commitPlanned = false;
    awaited = !ledger.commit();
    if (!awaited) {
      // Senders hear first, so that their next requests overlap the deliveries.
      deciding.stream().filter(Attachment::isBrief).forEach(each -> each.flush(ledger.dispatch));
    }
    deciding.clear();
    return !awaited;
  }

  private long idleNs() {
    if (compacting || awaited || ledger.dispatch.isBusy()) {
      return 0;
    }
    long nowNs = System.nanoTime();
    long idleNs = active.isEmpty() ? beatAtNs - nowNs : POLL_NS;
    idleNs =
        Math.min(idleNs, MILLISECONDS.toNanos(ledger.sweepAtMs() - System.currentTimeMillis()));
    return commitPlanned ? Math.min(idleNs, commitAtNs - nowNs) : idleNs;
  }

  private void beat() {
    for (Attachment attachment : List.copyOf(byLink.values())) {
      if (++attachment.silentBeats > MAX_SILENT_BEATS) {
        drop(attachment, true);
      } else {
        attachment.beat();
      }
    }
    catalog.beat();
    ledger.journal.forgetRoom();
    ledger.journal.trimCache();
  }

  private void onHello(Envelope message) {
    Greeting hello;
    try {
      hello = Greeting.read(message);
    } catch (MalformedException e) {
      bus.counters().increment(Counter.INVALID_RECORDS);
      return;
    }
    long store = ledger.journal.storeId();
    Attachment attachment = byLink.get(hello.link());
    if (attachment != null && hello.attempt() > attachment.hello.attempt()) {
      drop(attachment, false);
      attachment = null;
    }
    if (attachment == null && (hello.store() == 0 || hello.store() == store)) {
      if (byLink.size() == MAX_ATTACHMENTS) {
        bus.counters().increment(Counter.TABLE_OVERFLOWS);
        return;
      }
      attachment = attach(message.origin().name(), hello);
    }
    long token = attachment == null ? 0 : attachment.channel.token;
    new Greeting(
            hello.link(),
            hello.attempt(),
            store,
            run,
            token,
            bus.maxMessageSize(),
            bus.origin().name())
        .offer(publisher, Protocol.clientTopic(hello.link()));
  }

  private Attachment attach(String node, Greeting hello) {
    Channel channel =
        new Channel(
            publisher,
            Protocol.clientTopic(hello.link()),
            random.nextLong() | 1,
            Math.min(hello.maxMessageSize(), bus.maxMessageSize()),
            bus.maxMessageSize() + REQUEST_SLACK_BYTES);
    Attachment attachment =
        new Attachment(node, hello, channel, ledger.outcomesOf(hello.link()), active, unsentBytes);
    byLink.put(hello.link(), attachment);
    byToken.put(channel.token, attachment);
    return attachment;
  }

  private void onFrame(Envelope frame) {
    Attachment from = null;
    try {
      from = byToken.get(Channel.tokenOf(frame));
      if (from != null) {
        from.onFrame();
        ByteReader request = from.channel.receive(frame);
        if (request != null) {
          execute(from, request.readByte(), request);
        }
      }
    } catch (MalformedException e) {
      bus.counters().increment(Counter.INVALID_RECORDS);
      if (from != null) {
        LOG.info("The link from {} must start again, as {}.", from.node, e.getMessage());
        drop(from, false);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void execute(Attachment from, int type, ByteReader request) throws IOException {
    switch (type) {
      case Protocol.COMMIT, Protocol.PURGE, Protocol.DELETE -> {
        awaited |= commits.execute(from, type, request);
        deciding.add(from);
      }
      case Protocol.BYE -> {
        drop(from, false);
        ledger.forget(from.hello.link());
      }
      default -> {
        calls.execute(from, type, request);
        if (!from.deferred.isEmpty()) {
          active.add(from);
        }
      }
    }
  }

  private void drop(Attachment attachment, boolean died) {
    if (attachment.recordOwed) {
      ledger.record(attachment.hello.link(), attachment.outcomes);
    }
    byLink.remove(attachment.hello.link());
    byToken.remove(attachment.channel.token);
    attachment.releaseBudget();
    active.remove(attachment);
    deciding.remove(attachment);
    for (Taker taker : attachment.takers.values()) {
      if (ledger.dispatch.abandon(taker, died)) {
        catalog.onLostConsumer(taker.queue);
      }
    }
  }
}
