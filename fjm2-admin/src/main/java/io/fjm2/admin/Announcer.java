package io.fjm2.admin;

import io.fjm2.api.admin.AdminToken;
import io.fjm2.api.admin.Announcement;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.atomic.AtomicLong;

/** Sends announcements. It keeps no socket open, so nothing can be sent to it. */
final class Announcer {
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private final AdminToken token;

  Announcer(AdminToken token) {
    this.token = token;
  }

  /** A failure is only counted: the daemon's next renewal tells it the same. */
  void send(Announcement announcement, InetSocketAddress to) {
    try (DatagramChannel channel = DatagramChannel.open()) {
      channel.configureBlocking(false);
      int bytes = channel.send(ByteBuffer.wrap(announcement.encode(token)), to);
      (bytes > 0 ? sent : failed).incrementAndGet();
    } catch (IOException | UnsupportedAddressTypeException e) {
      failed.incrementAndGet();
    }
  }

  long sent() {
    return sent.get();
  }

  long failed() {
    return failed.get();
  }
}
