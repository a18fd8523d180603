package io.fjm2.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.LossEvent;
import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.Lane;
import io.fjm2.bus.core.Outflow;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.inbox.SubscriptionSettings;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A bus node in the simulator, with a small application on top. */
public final class SimNode extends SimCoreHost {
  /** A subscription, with all that it has been given. */
  public final class Subscriber {
    public final SimNode node = SimNode.this;
    public final String pattern;
    public final List<Envelope> messages = new ArrayList<>();
    public final List<LossEvent> losses = new ArrayList<>();

    /** When a blocking call would have returned; -1 until then. */
    public long inForceAtNs = -1;

    public boolean stalled;
    public boolean closed;
    public long bytes;

    /** Whether to keep the messages, rather than only count them. */
    public boolean keeping = true;

    public long count;
    public Consumer<Envelope> onMessage = message -> {};

    private final Subscription subscription;

    private Subscriber(String pattern, long maxBacklog, boolean drop) {
      this.pattern = pattern;
      subscription =
          core.subscribe(
              inbox,
              new SubscriptionSettings(
                  pattern, null, "consumer of " + pattern, maxBacklog, drop, losses::add));
    }

    public List<Long> ids() {
      return messages.stream().map(Envelope::id).toList();
    }

    public void close() {
      closed = true;
      subscription.close();
    }

    private void consume() throws InterruptedException {
      if (inForceAtNs < 0 && core.isInForce(pattern)) {
        inForceAtNs = simulator.nowNs();
      }
      for (Envelope message = stalled ? null : subscription.take(0);
          message != null;
          message = subscription.take(0)) {
        count++;
        bytes += message.payload().length;
        onMessage.accept(message);
        if (keeping) {
          assertThat(
                  Arrays.equals(
                      message.payload(), Payloads.of(message.id(), message.payload().length)))
              .as("content")
              .isTrue();
          messages.add(message);
        }
      }
    }
  }

  public final BusCore core;

  public final List<Subscriber> subscribers = new ArrayList<>();

  /** The nodes that this one has heard say that they publish. */
  public final Set<Long> knownPublishers = new HashSet<>();

  /** Called whenever the application could run. */
  public Runnable application = () -> {};

  private final Inbox inbox = new Inbox();
  private final Outflow outflow;
  private final List<Lane> lanes;
  private long nextId;
  private long lastBodyId;
  private byte[] lastBody = {};

  public SimNode(Simulator simulator) {
    this(simulator, 0, 0);
  }

  public SimNode(Simulator simulator, long maxRate, int proactiveParity) {
    this(simulator, maxRate, proactiveParity, Terms.DEFAULT);
  }

  public SimNode(Simulator simulator, long maxRate, int proactiveParity, Terms terms) {
    super(simulator, terms);
    core =
        new BusCore(
            settings(maxRate, proactiveParity, true), this, simulator.random.split(), counters);
    outflow = core.newOutflow(null, audience -> {});
    lanes = lanesOf(core);
    inbox.setPaused(false);
    wake();
  }

  /** Begins to subscribe. */
  public Subscriber startSubscribing(String pattern, long maxBacklog, boolean drop) {
    Subscriber subscriber = new Subscriber(pattern, maxBacklog, drop);
    subscribers.add(subscriber);
    return subscriber;
  }

  /** Subscribes, and runs the simulation until a blocking call would return. */
  public Subscriber subscribe(String pattern) {
    return inForce(startSubscribing(pattern, 8 << 20, false));
  }

  public Subscriber inForce(Subscriber subscriber) {
    wake();
    simulator.runUntil(() -> subscriber.inForceAtNs >= 0, Duration.ofSeconds(3));
    return subscriber;
  }

  /** Returns the id that the next message will have; they count from 0. */
  public long nextId() {
    return nextId;
  }

  /** Tries to send; returns the confirmation, or null if a blocking call would have to wait. */
  public @Nullable CompletableFuture<Void> trySend(String topic, int size, Style style) {
    CompletableFuture<Void> sent =
        outflow.trySend(topic, message(nextId, size, style), style.persistent());
    nextId += sent == null ? 0 : 1;
    return sent;
  }

  public @Nullable CompletableFuture<Void> tryCommit(List<String> topics, int size) {
    List<Outgoing> messages =
        IntStream.range(0, topics.size())
            .mapToObj(i -> message(nextId + i, size, Style.PLAIN))
            .toList();
    CompletableFuture<Void> sent = outflow.tryCommit(topics, messages);
    nextId += sent == null ? 0 : topics.size();
    return sent;
  }

  /** Sends, running the simulation for as long as a blocking call would wait. */
  public CompletableFuture<Void> send(String topic, int size, Style style) {
    AtomicReference<CompletableFuture<Void>> sent = new AtomicReference<>();
    simulator.runUntil(
        () -> sent.updateAndGet(unused -> trySend(topic, size, style)) != null,
        Duration.ofSeconds(30));
    return sent.get();
  }

  public void send(String topic, int size) {
    send(topic, size, Style.PLAIN);
  }

  /** Sends as fast as it can from now on. */
  public void saturate(String topic, int size, Style style) {
    Runnable before = application;
    application =
        () -> {
          before.run();
          while (trySend(topic, size, style) != null) {
            wake();
          }
        };
    wake();
  }

  public boolean isReady() {
    return outflow.isReady();
  }

  public String obstacle() {
    return outflow.obstacle();
  }

  /** Closes as the runtime does: stays until all is confirmed, says goodbye and exits. */
  public void close() {
    subscribers.forEach(Subscriber::close);
    application =
        () -> {
          if (core.isDrained()) {
            core.leave(new IllegalStateException("closed"));
            application =
                () -> {
                  if (core.hasLeft()) {
                    kill();
                  }
                };
          }
        };
    wake();
  }

  private Outgoing message(long id, int size, Style style) {
    Outgoing message = new Outgoing();
    if (id != lastBodyId || size != lastBody.length) {
      lastBodyId = id;
      lastBody = Payloads.of(id, size);
    }
    message.style = style;
    message.id = id;
    message.timestamp = wallClockMs();
    message.body = lastBody;
    message.bodyLength = size;
    return message;
  }

  @Override
  protected void onRead(NormPacket packet) {
    Control control =
        packet.isCommand(Norm.CMD_APPLICATION)
            ? ControlCodec.read(packet.buffer.slice(packet.payloadAt, packet.payloadLength))
            : null;
    if (control != null && control.sending()) {
      knownPublishers.add(control.origin());
    }
  }

  @Override
  protected PacketHandler handler() {
    return core;
  }

  @Override
  protected List<Lane> senders() {
    return lanes;
  }

  @Override
  protected void runApplication() {
    try {
      for (Subscriber subscriber : subscribers) {
        subscriber.consume();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    application.run();
  }
}
