package io.fjm2.bus;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.NodeStatus;
import io.fjm2.bus.core.Statuses;
import java.util.List;

/** A node that only watches its domain: nobody waits for it, and it is sent no message. */
public final class Monitor implements AutoCloseable {
  /**
   * What the nodes said.
   *
   * @param nodes those that answered
   * @param silent the names of those that are known, but did not
   */
  public record Survey(List<NodeStatus> nodes, List<String> silent) {}

  private static final int TRIES = 4;
  private static final long TRY_NS = MILLISECONDS.toNanos(100);

  private final Node node;

  public Monitor(Fjm2Url url) throws BusException {
    node = Node.start(NodeKey.of(url), Role.SHARED);
    node.awaitQuietly(() -> node.fault() != null || !node.core.isListening(), Node.DRAIN_LIMIT_NS);
  }

  /** Asks every node, and waits briefly for the answers. */
  public Survey survey() throws BusException {
    Statuses statuses = node.core.statuses();
    for (int i = 0; i < TRIES && (i == 0 || !statuses.silent().isEmpty()); i++) {
      statuses.inquire(i == 0, i % 2 == 1); // in case unicast is blocked
      node.awaitQuietly(() -> statuses.silent().isEmpty(), TRY_NS);
    }
    BusException fault = node.fault();
    if (fault != null) {
      throw fault;
    }
    return new Survey(statuses.answers(), statuses.silent());
  }

  @Override
  public void close() {
    node.stop();
  }
}
