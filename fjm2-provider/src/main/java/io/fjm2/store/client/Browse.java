package io.fjm2.store.client;

import io.fjm2.bus.BusException;
import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.StoredMessage;

/** One pass over a queue, fetched a piece at a time. */
public final class Browse {
  private final Link link;
  private final Definition queue;
  private ByteReader piece = new ByteReader(new byte[0], 0, 0);
  private long nextKey = 1;

  public Browse(Link link, Definition queue) {
    this.link = link;
    this.queue = queue;
  }

  /** Says whether there is another message, which may take a question to the store. */
  public boolean hasNext() throws BusException {
    while (piece.remaining() == 0 && nextKey != 0) {
      piece =
          link.ask(
              Protocol.BROWSE,
              out -> {
                queue.writeTo(out);
                out.writeNumber(nextKey);
              },
              "a browser");
      nextKey = piece.readNumber();
    }
    return piece.remaining() > 0;
  }

  /** Needs {@link #hasNext} to have said yes. */
  public Envelope next() {
    int redeliveries = piece.readSize();
    return StoredMessage.read(piece).toEnvelope(redeliveries);
  }
}
