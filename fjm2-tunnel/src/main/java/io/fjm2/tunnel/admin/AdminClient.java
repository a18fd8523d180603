package io.fjm2.tunnel.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.fjm2.api.LogText;
import io.fjm2.api.admin.AdminToken;
import io.fjm2.api.admin.DaemonReport;
import io.fjm2.api.admin.Exchange;
import io.fjm2.api.admin.Lease;
import io.fjm2.api.admin.PeerList;
import io.fjm2.api.admin.Renewal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a daemon registered. Everything reaches the daemon as the answer to its own renewals, so
 * outbound HTTP is all that it needs; an announcement only brings the next renewal forward.
 */
public final class AdminClient implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AdminClient.class);
  private static final int GOODBYE_MS = 1000;

  private final URI admin;
  private final Managed daemon;
  private final AdminHttp http;
  private final AnnouncementListener announcements;
  private final Semaphore wakeUps = new Semaphore(0);
  private final AtomicBoolean closed = new AtomicBoolean();
  private final long startNs = System.nanoTime();

  // The renewing thread's own.
  private long renewals;
  private @Nullable PeerList peers;
  private String lastOutcome = "";
  private boolean stopping;

  private AdminClient(URI admin, AdminToken token, int announcementPort, Managed daemon)
      throws IOException {
    this.admin = admin;
    this.daemon = daemon;
    long runId = daemon.report().runId();
    http = new AdminHttp(admin, token, runId);
    announcements = new AnnouncementListener(announcementPort, token, runId, wakeUps::release);
  }

  /** Starts a client that hears announcements on any free port. */
  public static AdminClient start(URI admin, Path tokenFile, Managed daemon) throws IOException {
    return start(admin, tokenFile, 0, daemon);
  }

  /**
   * Returns at once, and keeps trying for as long as the admin cannot be reached.
   *
   * @param announcementPort a UDP port that a firewall can name, or 0 for any
   * @throws IOException with the cause and the remedy, if the URL, the file or the port is bad
   */
  public static AdminClient start(URI admin, Path tokenFile, int announcementPort, Managed daemon)
      throws IOException {
    AdminClient client =
        new AdminClient(admin, AdminToken.read(tokenFile), announcementPort, daemon);
    startThread("fjm2d-announcements", client.announcements);
    startThread("fjm2d-admin", client::renewUntilClosed);
    return client;
  }

  private static Thread startThread(String name, Runnable job) {
    Thread thread = new Thread(job, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private void renewUntilClosed() {
    try {
      while (!closed.get()) {
        try {
          renew();
        } catch (IOException | RuntimeException e) {
          onFailure(e);
        }
        if (wakeUps.tryAcquire(Exchange.RENEWAL_INTERVAL.toMillis(), MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void renew() throws IOException {
    DaemonReport report = daemon.report();
    long uptimeMillis = NANOSECONDS.toMillis(System.nanoTime() - startNs);
    Map<String, Long> refusals = new HashMap<>(report.refusals());
    refusals.putAll(announcements.refusals());
    Lease lease =
        http.renew(
            new Renewal(
                ++renewals,
                uptimeMillis,
                announcements.port(),
                report.with(refusals, report.links())));
    if (closed.get()) {
      return;
    }
    obey(lease.order(), report.paused());
    if (!stopping && (peers == null || peers.version() != lease.listVersion())) {
      PeerList fetched = http.peers();
      if (!closed.get()) {
        daemon.setPeers(fetched.addresses());
      }
      peers = fetched;
    }
    if (isNews("registered")) {
      LOG.info("Registered with the admin at {}", admin);
    }
  }

  private void obey(Lease.Order order, boolean paused) {
    if (stopping || order == Lease.Order.NONE) {
      return;
    }
    if (order == Lease.Order.STOP) {
      stopping = true;
      LOG.info("The admin's operator has asked this daemon to stop");
      Thread stopper = new Thread(daemon::stop, "fjm2d-stop");
      // It would inherit being a daemon thread, and the JVM could end halfway through.
      stopper.setDaemon(false);
      stopper.start();
    } else if (paused != (order == Lease.Order.PAUSE)) {
      LOG.info("The admin's operator has asked this daemon to {}", paused ? "resume" : "pause");
      daemon.setPaused(!paused);
      if (daemon.report().paused() != paused) {
        // So that the console shows it now.
        wakeUps.release();
      }
    }
  }

  private void onFailure(Exception failure) {
    if (closed.get()) {
      return;
    }
    if (failure instanceof AdminHttp.BadAnswer answer) {
      if (isNews("status " + answer.status())) {
        LOG.warn("Cannot register at {}, and will keep trying. {}", admin, answer.getMessage());
      }
    } else if (failure instanceof IOException) {
      if (isNews("unreachable")) {
        LOG.warn(
            "Cannot reach the admin at {} ({}), and will keep trying. Links keep running.",
            admin,
            LogText.printable(failure.toString()));
      }
    } else if (isNews("fault")) {
      LOG.error("A renewal has failed, and will be tried again", failure);
    }
  }

  private boolean isNews(String outcome) {
    boolean changed = !outcome.equals(lastOutcome);
    lastOutcome = outcome;
    return changed;
  }

  /** Deregisters, and waits a second at most for that: failing it, the lease runs out. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    wakeUps.release();
    announcements.close();
    try {
      // On a thread, since no timeout covers the look-up of a name.
      startThread("fjm2d-goodbye", this::deregister).join(GOODBYE_MS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void deregister() {
    try {
      http.deregister(GOODBYE_MS);
    } catch (IOException e) {
      LOG.debug("Cannot deregister", e);
    }
  }
}
