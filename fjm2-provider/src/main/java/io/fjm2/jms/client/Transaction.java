package io.fjm2.jms.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.destination.Fjm2Destination;
import jakarta.jms.ResourceAllocationException;
import java.util.ArrayList;
import java.util.List;

/** The messages that a transacted session has sent since its last commit or rollback. */
final class Transaction {
  record Sent(Fjm2Destination destination, Outgoing message) {}

  List<Sent> sent = new ArrayList<>();

  private final int maxBytes;
  private final boolean durable;
  private long bytes;

  Transaction(int maxBytes, boolean durable) {
    this.durable = durable;
    this.maxBytes = maxBytes;
  }

  void add(Fjm2Destination destination, Outgoing message) throws ResourceAllocationException {
    long size = message.size() + Publisher.COMMIT_OVERHEAD_BYTES;
    // The store's request names the destination of each message.
    size += durable ? destination.address().getBytes(UTF_8).length : 0;
    if (bytes + size > maxBytes) {
      throw new ResourceAllocationException(
          "This message would take the transaction over "
              + maxBytes
              + " bytes: commit first, or raise the option maxMessageSize on every node.",
          BusException.Reason.TOO_LARGE.name());
    }
    Outgoing copy = new Outgoing();
    copy.style = message.style;
    copy.id = message.id;
    copy.timestamp = message.timestamp;
    copy.localSender = message.localSender;
    copy.head = message.copyPayload();
    copy.headLength = message.headLength;
    copy.body = copy.head;
    copy.bodyOffset = message.headLength;
    copy.bodyLength = message.bodyLength;
    sent.add(new Sent(destination, copy));
    bytes += size;
  }

  void clear() {
    sent = new ArrayList<>();
    bytes = 0;
  }
}
