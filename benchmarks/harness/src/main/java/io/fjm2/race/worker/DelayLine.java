package io.fjm2.race.worker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Passes the datagrams that two hosts send to one port here on to the same port of the other, late.
 */
public final class DelayLine {
  private static final int MAX_DATAGRAM = 2048;
  private static final int MAX_IN_FLIGHT = 1 << 16;

  private record Late(ByteBuffer bytes, InetSocketAddress to, long dueNs) {}

  private final BlockingQueue<Late> line = new ArrayBlockingQueue<>(MAX_IN_FLIGHT);
  private final DatagramChannel socket = DatagramChannel.open();

  private DelayLine(int port) throws IOException {
    socket.setOption(StandardSocketOptions.SO_RCVBUF, 4 << 20).bind(new InetSocketAddress(port));
  }

  /** Takes ROUND_TRIP_MS HOST HOST PORT... */
  public static void main(String[] args) throws IOException {
    for (int i = 3; i < args.length; i++) {
      start(Integer.parseInt(args[0]), args[1], args[2], Integer.parseInt(args[i]));
    }
    System.out.println("delaying");
  }

  static void start(int roundTripMs, String one, String other, int port) throws IOException {
    DelayLine delay = new DelayLine(port);
    InetSocketAddress first = new InetSocketAddress(one, port);
    InetSocketAddress second = new InetSocketAddress(other, port);
    Part.spawn(
        "delay-in",
        () -> delay.take(first, second, TimeUnit.MILLISECONDS.toNanos(roundTripMs) / 2));
    Part.spawn("delay-out", delay::pass);
  }

  private void take(InetSocketAddress first, InetSocketAddress second, long delayNs)
      throws IOException, InterruptedException {
    while (true) {
      ByteBuffer bytes = ByteBuffer.allocate(MAX_DATAGRAM);
      InetAddress from = ((InetSocketAddress) socket.receive(bytes)).getAddress();
      line.put(
          new Late(
              bytes.flip(),
              from.equals(first.getAddress()) ? second : first,
              System.nanoTime() + delayNs));
    }
  }

  private void pass() throws IOException, InterruptedException {
    while (true) {
      Late next = line.take();
      while (next.dueNs() - System.nanoTime() > 0) {
        LockSupport.parkNanos(next.dueNs() - System.nanoTime());
      }
      socket.send(next.bytes(), next.to());
    }
  }
}
