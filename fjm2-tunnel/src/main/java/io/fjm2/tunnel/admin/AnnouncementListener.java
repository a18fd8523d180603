package io.fjm2.tunnel.admin;

import io.fjm2.api.admin.AdminToken;
import io.fjm2.api.admin.Announcement;
import io.fjm2.api.admin.Refusals;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketException;
import java.util.Arrays;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hears the admin's announcements, and refuses all else. It never sends. */
final class AnnouncementListener implements Runnable, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AnnouncementListener.class);

  private enum Reason {
    MALFORMED_ANNOUNCEMENT,
    ALTERED_ANNOUNCEMENT,
    REPLAYED_ANNOUNCEMENT
  }

  private final Refusals<Reason> refusals = new Refusals<>(Reason.class, LOG::warn);
  private final DatagramSocket socket;
  private final AdminToken token;
  private final Runnable onAnnouncement;
  private Announcement latest;

  AnnouncementListener(int port, AdminToken token, long runId, Runnable onAnnouncement)
      throws IOException {
    this.token = token;
    this.onAnnouncement = onAnnouncement;
    latest = new Announcement(runId, 0, 0, 0);
    try {
      socket = new DatagramSocket(port);
    } catch (SocketException | IllegalArgumentException e) {
      throw new IOException(
          "Cannot listen for the admin's announcements on UDP port %d (%s): choose another."
              .formatted(port, e.getMessage()),
          e);
    }
  }

  int port() {
    return socket.getLocalPort();
  }

  Map<String, Long> refusals() {
    return refusals.counts();
  }

  @Override
  public void run() {
    // One byte more than is right, so that a longer datagram shows.
    byte[] buffer = new byte[Announcement.BYTES + 1];
    try {
      while (true) {
        DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
        socket.receive(packet);
        onDatagram(Arrays.copyOf(buffer, packet.getLength()), packet.getAddress().getHostAddress());
      }
    } catch (IOException e) {
      if (!socket.isClosed()) {
        LOG.warn("Cannot hear announcements any more ({}); renewals do their work.", e.toString());
      }
    }
  }

  private void onDatagram(byte[] datagram, String from) {
    Announcement announcement = Announcement.decode(datagram, token).orElse(null);
    if (!Announcement.isWellFormed(datagram)) {
      refusals.add(Reason.MALFORMED_ANNOUNCEMENT, from, "it is none, or of another version.");
    } else if (announcement == null) {
      refusals.add(Reason.ALTERED_ANNOUNCEMENT, from, "it was changed, or has a wrong token.");
    } else if (!announcement.follows(latest)) {
      refusals.add(Reason.REPLAYED_ANNOUNCEMENT, from, "it is old, or meant for another run.");
    } else {
      latest = announcement;
      onAnnouncement.run();
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
