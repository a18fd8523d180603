package io.fjm2.tunnel.admin;

import io.fjm2.api.admin.DaemonReport;
import java.util.List;

/** A daemon, as its {@link AdminClient} sees it. Calls come from the client's threads. */
public interface Managed {
  /** Called when the client starts, and then about once a second. */
  DaemonReport report();

  /**
   * Gives the other daemons' addresses, as HOST:PORT or [IPv6]:PORT. Two may lead to one daemon,
   * and some to none. An admin that has just restarted gives a short list, so a live link must not
   * end because it has left the list.
   */
  void setPeers(List<String> hostPorts);

  void setPaused(boolean paused);

  /** Called once, on a thread of its own: it may close the client, or end the JVM. */
  void stop();
}
