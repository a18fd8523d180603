package io.fjm2.store;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.store.journal.Disk;
import io.fjm2.store.journal.FolderLock;
import io.fjm2.store.queue.Ledger;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running store. Safe for any thread. */
public final class Store implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Store.class);

  /** What it has opened, last first. */
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  private final Inbox inbox = new Inbox();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean stopping;
  private volatile @Nullable IOException failure;

  private Store() {}

  /**
   * Reads the journal in a folder, which it makes if need be, and returns once it serves the
   * domain.
   *
   * @throws IOException with the cause and the remedy
   */
  public static Store start(Fjm2Url url, Path folder) throws IOException {
    return start(url, folder, new Disk());
  }

  /** Starts on a disk of the caller's. */
  public static Store start(Fjm2Url url, Path folder, Disk disk) throws IOException {
    Store store = new Store();
    boolean started = false;
    try {
      store.open(durable(url), folder.toAbsolutePath(), disk);
      started = true;
      return store;
    } catch (FileSystemException e) {
      throw new IOException(
          "The store cannot use "
              + folder
              + " ("
              + e
              + "): give a folder that this user may write.",
          e);
    } catch (BusException e) {
      throw new IOException(
          e.reason() == BusException.Reason.TAKEN
              ? "A domain has one store. "
                  + String.valueOf(e.getMessage()).replace("choose another", "stop that one")
              : e.getMessage(),
          e);
    } finally {
      if (!started) {
        store.release();
      }
    }
  }

  /** Returns a URL that says {@code durable=true}, as that of a store or its operator must. */
  public static Fjm2Url durable(Fjm2Url url) {
    if (url.isDurable()) {
      return url;
    }
    return Fjm2Url.parse(url + (url.toString().contains("?") ? "&" : "?") + "durable=true");
  }

  private void open(Fjm2Url url, Path folder, Disk disk) throws IOException, BusException {
    Files.createDirectories(folder);
    FolderLock lock = FolderLock.acquire(folder);
    resources.push(lock);
    Bus bus = Bus.open(url);
    resources.push(bus::close);
    bus.setFaultListener(cause -> fail(new IOException(cause.getMessage(), cause)));
    bus.claim(
        "the store",
        () ->
            fail(
                new IOException(
                    "An older store of this domain has come into reach: run only one.")));
    Ledger ledger = new Ledger(folder, disk, url.get(Options.STORE_QUOTA), bus.counters());
    resources.push(ledger);
    ledger.recover();
    lock.sign(bus.origin().name());
    Server server = new Server(bus, inbox, ledger);
    LOG.info(
        "The store in {} holds {} messages in {} queues and subscriptions.",
        folder,
        ledger.queues().stream().mapToLong(queue -> queue.status().messages()).sum(),
        ledger.queues().size());
    Thread thread = new Thread(() -> run(server), "fjm2-store");
    thread.setDaemon(true);
    thread.start();
  }

  private void run(Server server) {
    try {
      while (!stopping) {
        server.turn();
      }
      server.stop();
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      fail(new IOException("The store failed (" + e + "): mend the cause and start it again.", e));
    } finally {
      release();
    }
  }

  private void fail(IOException cause) {
    LOG.error("The store has stopped", cause);
    failure = cause;
    stop();
  }

  private void stop() {
    stopping = true;
    inbox.wakeUp();
  }

  private void release() {
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        LOG.warn("The store did not stop cleanly", e);
      }
    }
    ended.complete(null);
  }

  public boolean isRunning() {
    return !stopping;
  }

  /** Waits until the store has stopped, and throws if a fault stopped it. */
  public void awaitEnd() throws IOException {
    ended.join();
    if (failure != null) {
      throw failure;
    }
  }

  /** Stops, having written and confirmed all that it has accepted. */
  @Override
  public void close() {
    stop();
    ended.join();
  }
}
