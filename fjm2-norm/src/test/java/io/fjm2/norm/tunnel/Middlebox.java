package io.fjm2.norm.tunnel;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Stands between a dialer and a listener on loopback, like a NAT that passes only UDP. */
final class Middlebox implements AutoCloseable {
  /** All that the dialer has sent. */
  final List<byte[]> recorded = new CopyOnWriteArrayList<>();

  volatile int longest = Integer.MAX_VALUE;
  volatile InetSocketAddress listener;

  private final DatagramSocket inside = new DatagramSocket(0, InetAddress.getLoopbackAddress());
  private volatile DatagramSocket outside;
  private volatile SocketAddress dialer;

  Middlebox(InetSocketAddress listener) throws IOException {
    this.listener = listener;
    remap();
    pass(
        inside,
        packet -> {
          dialer = packet.getSocketAddress();
          recorded.add(Arrays.copyOf(packet.getData(), packet.getLength()));
          forward(outside, packet, this.listener);
        });
  }

  InetSocketAddress address() {
    return (InetSocketAddress) inside.getLocalSocketAddress();
  }

  /** Gives the dialer another port on the outside. */
  void remap() throws IOException {
    DatagramSocket old = outside;
    outside = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    pass(outside, packet -> forward(inside, packet, dialer));
    if (old != null) {
      old.close();
    }
  }

  @Override
  public void close() {
    inside.close();
    outside.close();
  }

  private void forward(DatagramSocket through, DatagramPacket packet, SocketAddress to) {
    try {
      if (packet.getLength() <= longest) {
        through.send(new DatagramPacket(packet.getData(), packet.getLength(), to));
      }
    } catch (IOException remapped) {
      // Lost, as it would be.
    }
  }

  private static void pass(DatagramSocket from, Consumer<DatagramPacket> action) {
    Thread thread =
        new Thread(() -> {
          try {
            while (true) {
              DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
              from.receive(packet);
              action.accept(packet);
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
    thread.setDaemon(true);
    thread.start();
  }
}
