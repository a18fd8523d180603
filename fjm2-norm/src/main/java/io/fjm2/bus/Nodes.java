package io.fjm2.bus;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes of this class loader: shared between users, and ended a little after the last. */
final class Nodes {
  /** Long enough to span the connections of a JmsTemplate that opens one for each send. */
  private static final long LINGER_NS = SECONDS.toNanos(2);

  private static final Map<NodeKey, Node> RUNNING = new HashMap<>();
  private static @Nullable Thread shutdownHook;
  private static boolean exiting;

  private Nodes() {}

  static synchronized Node acquire(NodeKey key, Bus user) throws BusException {
    Node node = RUNNING.get(key);
    if (node == null || node.retired || node.fault() != null) {
      node = Node.start(key, Role.SHARED);
      RUNNING.put(key, node);
      addShutdownHook();
    }
    node.users.add(user);
    return node;
  }

  static void release(Node node, Bus user) {
    synchronized (Nodes.class) {
      node.users.remove(user);
      if (!node.users.isEmpty()) {
        return;
      }
      if (!exiting && node.fault() == null) {
        node.lingerThen(() -> endIfIdle(node), LINGER_NS);
        return;
      }
    }
    endIfIdle(node);
  }

  static void endIdle() {
    running().forEach(Nodes::endIfIdle);
  }

  private static synchronized List<Node> running() {
    return List.copyOf(RUNNING.values());
  }

  private static void endIfIdle(Node node) {
    synchronized (Nodes.class) {
      if (!node.users.isEmpty()) {
        return;
      }
      node.retired = true;
    }
    // It stays listed while it says goodbye, so that an exit meanwhile waits for that.
    node.stop();
    synchronized (Nodes.class) {
      RUNNING.remove(node.key, node);
      if (RUNNING.isEmpty()) {
        removeShutdownHook();
      }
    }
  }

  /**
   * A lingering node must still say goodbye. One in use runs on, since the application's own hooks
   * may need it, but gets the time to deliver what it has queued.
   */
  private static void onExit() {
    synchronized (Nodes.class) {
      exiting = true;
    }
    running().forEach(Node::awaitDrained);
    endIdle();
  }

  private static void addShutdownHook() {
    if (shutdownHook == null && !exiting) {
      Thread hook = new Thread(Nodes::onExit, "fjm2-exit");
      try {
        Runtime.getRuntime().addShutdownHook(hook);
        shutdownHook = hook;
      } catch (IllegalStateException alreadyExiting) {
        exiting = true;
      }
    }
  }

  private static void removeShutdownHook() {
    if (shutdownHook != null) {
      try {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      } catch (IllegalStateException alreadyExiting) {
        exiting = true;
      }
      shutdownHook = null;
    }
  }
}
