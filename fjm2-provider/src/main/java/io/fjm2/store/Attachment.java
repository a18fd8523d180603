package io.fjm2.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.store.queue.Dispatch;
import io.fjm2.store.queue.Taker;
import io.fjm2.store.wire.Channel;
import io.fjm2.store.wire.Greeting;
import io.fjm2.store.wire.Outcomes;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The store's end of one channel to one connection, and the consumers opened through it. */
final class Attachment implements Taker.Outlet {
  private static final int MAX_STAGED_BYTES = 2 << 20;
  private static final int MAX_ALL_UNSENT_BYTES = 16 << 20;
  private static final int MAX_KEPT_BYTES = 256 << 10;

  /** How long, and up to what size, deliveries may be held to share a frame. */
  private static final long HOLD_NS = MILLISECONDS.toNanos(5);

  private static final int MAX_HELD_BYTES = 32 << 10;

  /** An answer that waits for something. */
  record Deferred(long call, BooleanSupplier isDue, long value) {}

  final String node;
  final Greeting hello;
  final Channel channel;
  final Outcomes outcomes;
  final Map<Long, Taker> takers = new HashMap<>();
  final List<Deferred> deferred = new ArrayList<>();

  /** Whether it has outcomes that the journal has not. */
  boolean recordOwed;

  int silentBeats;

  private final Set<Attachment> active;
  private final AtomicLong allUnsentBytes;
  private long unsentBytes;

  /** What may be sent once the journal's batch is on disk. */
  private ByteWriter staged = new ByteWriter();

  private boolean heardFrom;
  private boolean prompt;
  private boolean throttled;
  private long heldUntilNs = System.nanoTime();

  /** Adds itself to {@code active} whenever it has something to send. */
  Attachment(
      String node,
      Greeting hello,
      Channel channel,
      Outcomes outcomes,
      Set<Attachment> active,
      AtomicLong allUnsentBytes) {
    this.allUnsentBytes = allUnsentBytes;
    this.node = node;
    this.hello = hello;
    this.channel = channel;
    this.outcomes = outcomes;
    this.active = active;
  }

  ByteWriter stage(int type) {
    if (staged.length() == 0) {
      active.add(this);
    }
    prompt |= type != Protocol.DELIVER;
    staged.writeByte(type);
    return staged;
  }

  boolean hasStaged() {
    return staged.length() > 0;
  }

  boolean isBrief() {
    return staged.length() < MAX_HELD_BYTES;
  }

  void confirm() {
    outcomes.writeTo(stage(Protocol.CONFIRM));
  }

  void answer(long call, @Nullable Refusal refusal, ByteWriter result) {
    ByteWriter out = stage(Protocol.ANSWER);
    out.writeNumber(call);
    Refusal.write(out, refusal);
    out.writeNumber(result.length());
    out.write(result.array(), 0, result.length());
  }

  void answerDeferred() {
    for (Iterator<Deferred> all = deferred.iterator(); all.hasNext(); ) {
      Deferred next = all.next();
      if (next.isDue().getAsBoolean()) {
        all.remove();
        ByteWriter result = new ByteWriter();
        result.writeNumber(next.value());
        answer(next.call(), null, result);
      }
    }
  }

  @Override
  public boolean hasRoom() {
    boolean room = staged.length() < MAX_STAGED_BYTES && channel.isFlushed() && isWithinBudget();
    if (!room) {
      throttled = true;
      active.add(this);
    }
    return room;
  }

  /** Says whether a consumer was passed over for lack of room, and has yet to get its turn. */
  boolean isThrottled() {
    return throttled;
  }

  @Override
  public void deliver(Taker taker, long key, int redeliveries, byte[] message) {
    ByteWriter out = stage(Protocol.DELIVER);
    out.writeNumber(taker.id);
    out.writeNumber(taker.generation);
    out.writeLong(key);
    out.writeNumber(redeliveries);
    out.write(message, 0, message.length);
    unsentBytes += message.length;
    allUnsentBytes.addAndGet(message.length);
  }

  /** Stops counting its deliveries towards the limit that all attachments share. */
  void releaseBudget() {
    allUnsentBytes.addAndGet(-unsentBytes);
    unsentBytes = 0;
  }

  private boolean isWithinBudget() {
    return allUnsentBytes.get() < MAX_ALL_UNSENT_BYTES;
  }

  void onFrame() {
    heardFrom = true;
    silentBeats = 0;
    prompt = true;
  }

  /**
   * Sends what is staged; returns whether nothing is left to do. As in Nagle's algorithm, a client
   * that has not reacted to its last deliveries gets the next ones together.
   */
  boolean flush(Dispatch dispatch) {
    if (hasStaged()) {
      long nowNs = System.nanoTime();
      if (!prompt && nowNs - heldUntilNs < 0 && isBrief()) {
        return false;
      }
      prompt = false;
      heldUntilNs = nowNs + HOLD_NS;
      channel.add(staged.toArray());
      staged.clear();
      if (staged.array().length > MAX_KEPT_BYTES) {
        staged = new ByteWriter();
      }
    }
    if (!channel.flush()) {
      return false;
    }
    releaseBudget();
    if (throttled && isWithinBudget()) {
      throttled = false;
      takers.values().forEach(taker -> dispatch.stir(taker.queue));
    }
    return !throttled;
  }

  /** Shows that the store is alive, and gives back the memory of a burst. */
  void beat() {
    if (!hasStaged() && channel.isFlushed() && heardFrom) {
      staged = new ByteWriter();
      channel.add(new byte[0]);
      active.add(this);
    }
  }
}
