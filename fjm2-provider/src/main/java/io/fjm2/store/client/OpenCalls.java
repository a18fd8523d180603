package io.fjm2.store.client;

import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.store.wire.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The questions to the store that await an answer on this channel. Guarded by the link's lock. */
final class OpenCalls {
  /** Hears a call's answer under the lock; both are null if the channel broke first. */
  interface Answer {
    void accept(@Nullable Refusal refusal, @Nullable ByteReader result);
  }

  /** An answer that a thread waits for. */
  static final class Reply implements Answer {
    boolean done;
    @Nullable Refusal refusal;
    @Nullable ByteReader result;

    @Override
    public void accept(@Nullable Refusal why, @Nullable ByteReader bytes) {
      done = true;
      refusal = why;
      result = bytes;
    }
  }

  private final Tether tether;
  private final Map<Long, Answer> open = new HashMap<>();
  private long lastId;

  OpenCalls(Tether tether) {
    this.tether = tether;
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Does nothing while there is no channel. */
  void call(int type, Consumer<ByteWriter> body, Answer answer) {
    if (tether.channel != null) {
      open.put(++lastId, answer);
      tether.tell(type, lastId, body);
    }
  }

  Reply ask(int type, Consumer<ByteWriter> body) {
    Reply reply = new Reply();
    call(type, body, reply);
    return reply;
  }

  void onAnswer(ByteReader in) {
    Answer answer = open.remove(in.readNumber());
    Refusal refusal = Refusal.read(in);
    ByteReader result = new ByteReader(in.array(), in.skip(in.readSize()), in.position());
    if (answer != null) {
      answer.accept(refusal, result);
    }
  }

  void onChannelBroken() {
    open.values().forEach(answer -> answer.accept(null, null));
    open.clear();
  }
}
