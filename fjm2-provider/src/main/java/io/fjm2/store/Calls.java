package io.fjm2.store;

import io.fjm2.bus.BusException;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.store.queue.Dispatch;
import io.fjm2.store.queue.Ledger;
import io.fjm2.store.queue.StoredQueue;
import io.fjm2.store.queue.Taker;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.Refusal;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the requests that last only as long as their channel: those about consumers, and
 * questions.
 */
final class Calls {
  private static final ByteWriter NO_RESULT = new ByteWriter();

  private final Ledger ledger;
  private final Dispatch dispatch;
  private final Catalog catalog;
  private final Consumer<Attachment> onDead;

  Calls(Ledger ledger, Catalog catalog, Consumer<Attachment> onDead) {
    this.ledger = ledger;
    this.catalog = catalog;
    this.onDead = onDead;
    dispatch = ledger.dispatch;
  }

  void execute(Attachment from, int type, ByteReader in) throws IOException {
    switch (type) {
      case Protocol.OPEN -> open(from, in.readNumber(), in);
      case Protocol.BROWSE -> browse(from, in.readNumber(), in);
      case Protocol.LIST -> list(from, in.readNumber());
      case Protocol.PING -> ping(from, in.readNumber(), from.takers.get(in.readNumber()));
      case Protocol.CREDIT -> credit(from.takers.get(in.readNumber()), in);
      case Protocol.RESET -> reset(from, from.takers.get(in.readNumber()), in);
      case Protocol.HEARD -> from.outcomes.forgetThrough(in.readNumber());
      default -> throw new MalformedException("it is an unknown request");
    }
  }

  private void open(Attachment from, long call, ByteReader in) {
    long id = in.readNumber();
    Definition asked = Definition.read(in);
    Keys kept = Keys.read(in);
    if (from.takers.containsKey(id)) {
      throw new MalformedException("it opens a consumer twice");
    }
    asked.compile();
    StoredQueue existing = ledger.find(asked.name());
    Refusal refusal = existing == null || asked.isQueue() ? null : conflict(from, existing, asked);
    if (!dispatch.hasRoomForTaker() || (existing == null && !ledger.hasRoomForQueues(1))) {
      refusal = Refusal.TOO_MANY;
    }
    if (refusal != null) {
      from.answer(call, refusal, NO_RESULT);
      return;
    }
    try {
      StoredQueue queue =
          asked.isQueue() ? ledger.queue(asked.name().name()) : subscribe(existing, asked);
      from.takers.put(id, dispatch.open(queue, id, asked, kept, from));
      from.deferred.add(new Attachment.Deferred(call, () -> catalog.isInForce(queue), queue.id));
    } catch (BusException tooManyTopics) {
      from.answer(call, Refusal.TOO_MANY, NO_RESULT);
    }
  }

  /** JMS 8.3.3 and 8.3.4. */
  private @Nullable Refusal conflict(Attachment from, StoredQueue existing, Definition asked) {
    if (existing.definition.shared() != asked.shared()) {
      return Refusal.OTHER_KIND;
    }
    if (!asked.name().clientId().isEmpty()) {
      // A client id has one connection at a time, so any other that used it has died.
      existing.outlets().stream()
          .filter(outlet -> outlet != from)
          .distinct()
          .forEach(outlet -> onDead.accept((Attachment) outlet));
    }
    boolean joins = asked.shared() && existing.definition.equals(asked);
    return existing.consumers() > 0 && !joins ? Refusal.IN_USE : null;
  }

  private StoredQueue subscribe(@Nullable StoredQueue existing, Definition asked)
      throws BusException {
    if (existing != null) {
      if (existing.definition.equals(asked)) {
        return existing;
      }
      catalog.delete(existing);
    }
    return catalog.define(asked);
  }

  private void credit(@Nullable Taker taker, ByteReader in) {
    if (taker != null) {
      dispatch.credit(taker, in.readNumber(), in.readNumber());
    }
  }

  private void reset(Attachment from, @Nullable Taker taker, ByteReader in) {
    if (taker == null) {
      return;
    }
    taker.generation = in.readNumber();
    int flags = in.readByte();
    dispatch.reset(taker, Keys.read(in), (flags & Protocol.FAILED) != 0);
    if ((flags & Protocol.CLOSED) != 0 && dispatch.close(taker)) {
      catalog.onClosedConsumer(taker.queue);
    }
    if (taker.isFinished()) {
      from.takers.remove(taker.id);
    }
  }

  /** Answers once a consumer has been sent something, or there is nothing to send it. */
  private void ping(Attachment from, long call, @Nullable Taker taker) {
    long before = taker == null ? 0 : taker.deliveries;
    from.deferred.add(
        new Attachment.Deferred(
            call,
            () ->
                taker == null
                    || (!dispatch.isBusy(taker.queue) && !from.isThrottled())
                    || !taker.hasCredit()
                    || taker.deliveries != before,
            0));
  }

  private void browse(Attachment from, long call, ByteReader in) throws IOException {
    Definition asked = Definition.read(in);
    StoredQueue queue = ledger.find(asked.name());
    ByteWriter messages = new ByteWriter();
    ByteWriter result = new ByteWriter();
    result.writeNumber(
        queue == null ? 0 : dispatch.browse(queue, asked.compile(), in.readNumber(), messages));
    result.write(messages.array(), 0, messages.length());
    from.answer(call, null, result);
  }

  private void list(Attachment from, long call) {
    ByteWriter result = new ByteWriter();
    ledger.queues().forEach(queue -> queue.status().writeTo(result));
    from.answer(call, null, result);
  }
}
