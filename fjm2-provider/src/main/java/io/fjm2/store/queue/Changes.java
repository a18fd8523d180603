package io.fjm2.store.queue;

import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.store.journal.Journal;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Outcomes;
import io.fjm2.store.wire.StoredMessage;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads what journal records hold. See docs/store.md. */
final class Changes {
  private static final int COUNTERS = 1;
  private static final int DEFINE = 2;
  private static final int DELETE = 3;
  private static final int PURGE = 4;
  private static final int MESSAGE = 5;
  private static final int REMOVE = 6;
  private static final int DELIVERIES = 7;
  private static final int OUTCOMES = 8;
  private static final int FORGET = 9;

  /** A queue that holds a message, and how often it has delivered it. */
  record Holder(long queue, int deliveries) {}

  /** Hears the changes of a record, in order. */
  interface Visitor {
    void onMessage(long key, List<Holder> holders, StoredMessage message, long location);

    default void onCounters(long nextMessage, long nextQueue, int oldestSegment) {}

    default void onDefine(long queue, Definition definition) {}

    default void onDelete(long queue) {}

    default void onPurge(long queue) {}

    default void onRemove(long queue, long key) {}

    default void onDeliveries(long queue, long key, int deliveries) {}

    default void onOutcomes(long link, Outcomes outcomes) {}

    default void onForget(long link) {}
  }

  private final Journal journal;

  /** Keys are written as differences within a record. */
  private long lastKey;

  Changes(Journal journal) {
    this.journal = journal;
  }

  static void counters(ByteWriter out, long nextMessage, long nextQueue, int oldestSegment) {
    out.writeByte(COUNTERS);
    out.writeNumber(nextMessage);
    out.writeNumber(nextQueue);
    out.writeNumber(oldestSegment);
  }

  static void define(ByteWriter out, StoredQueue queue) {
    out.writeByte(DEFINE);
    out.writeNumber(queue.id);
    queue.definition.writeTo(out);
  }

  static void outcomes(ByteWriter out, long link, Outcomes outcomes) {
    out.writeByte(OUTCOMES);
    out.writeLong(link);
    outcomes.writeTo(out);
  }

  void forget(long link) {
    journal.batch().writeByte(FORGET);
    journal.batch().writeLong(link);
  }

  void delete(StoredQueue queue) {
    journal.batch().writeByte(DELETE);
    journal.batch().writeNumber(queue.id);
  }

  void purge(StoredQueue queue) {
    journal.batch().writeByte(PURGE);
    journal.batch().writeNumber(queue.id);
  }

  /** Returns where the message will lie. */
  long message(long key, List<Holder> holders, StoredMessage message) {
    ByteWriter out = start(MESSAGE, key);
    out.writeNumber(holders.size());
    for (Holder holder : holders) {
      out.writeNumber(holder.queue());
      out.writeNumber(holder.deliveries());
    }
    long location = journal.nextLocation();
    message.writeTo(out);
    return location;
  }

  void remove(StoredQueue queue, long key) {
    start(REMOVE, key).writeNumber(queue.id);
  }

  void deliveries(StoredQueue queue, long key, int deliveries) {
    ByteWriter out = start(DELIVERIES, key);
    out.writeNumber(queue.id);
    out.writeNumber(deliveries);
  }

  void onCommitted() {
    lastKey = 0;
  }

  private ByteWriter start(int type, long key) {
    ByteWriter out = journal.batch();
    out.writeByte(type);
    out.writeSigned(key - lastKey);
    lastKey = key;
    return out;
  }

  static void read(ByteReader in, long location, Visitor visitor) {
    long key = 0;
    while (in.remaining() > 0) {
      int type = in.readByte();
      if (type == MESSAGE || type == REMOVE || type == DELIVERIES) {
        key += in.readSigned();
      }
      switch (type) {
        case COUNTERS -> visitor.onCounters(in.readNumber(), in.readNumber(), in.readSize());
        case DEFINE -> visitor.onDefine(in.readNumber(), Definition.read(in));
        case DELETE -> visitor.onDelete(in.readNumber());
        case PURGE -> visitor.onPurge(in.readNumber());
        case MESSAGE -> {
          List<Holder> holders = new ArrayList<>();
          for (int left = in.readSize(); left > 0; left--) {
            holders.add(new Holder(in.readNumber(), in.readSize()));
          }
          StoredMessage message = StoredMessage.read(in);
          visitor.onMessage(key, holders, message, location + message.start());
        }
        case REMOVE -> visitor.onRemove(in.readNumber(), key);
        case DELIVERIES -> visitor.onDeliveries(in.readNumber(), key, in.readSize());
        case OUTCOMES -> visitor.onOutcomes(in.readLong(), Outcomes.read(in));
        case FORGET -> visitor.onForget(in.readLong());
        default -> throw new MalformedException("it holds an unknown change");
      }
    }
  }
}
