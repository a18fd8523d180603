package io.fjm2.jms.client;

import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.message.Outgoing;
import jakarta.jms.ResourceAllocationException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The messages that a transacted session has sent since its last commit or rollback. */
final class Transaction {

  private final int maxBytes;
  private List<String> topics = new ArrayList<>();
  private List<Outgoing> messages = new ArrayList<>();
  private long bytes;

  Transaction(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  void add(String topic, Outgoing message) throws ResourceAllocationException {
    long size = message.size() + Publisher.COMMIT_OVERHEAD_BYTES;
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
    topics.add(topic);
    messages.add(copy);
    bytes += size;
  }

  @Nullable CompletableFuture<Void> commit(Publisher publisher) throws BusException {
    try {
      return messages.isEmpty() ? null : publisher.commit(topics, messages);
    } finally {
      clear();
    }
  }

  void clear() {
    topics = new ArrayList<>();
    messages = new ArrayList<>();
    bytes = 0;
  }
}
