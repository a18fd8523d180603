package io.fjm2.norm.domain;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counters;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.receiver.DatagramSink;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** A seeded network in virtual time, for the layers that stand before a transport's handler. */
final class Wires {
  /** A datagram on its way; {@code to} is null for the group. */
  record Packet(long atNs, InetSocketAddress from, InetSocketAddress to, byte[] bytes) {}

  /** A host's end of the network, and a handler that only notes what reaches it. */
  final class Port implements DatagramSink, PacketHandler {
    final InetSocketAddress address = Wires.address(ports.size() + 1);
    final Counters counters = new Counters();
    final Set<InetSocketAddress> heard = new HashSet<>();
    PacketHandler unicast = this;
    PacketHandler multicast = this;

    /** When the layers before it first let it run; negative until then. */
    long polledAtNs = -1;

    @Override
    public void send(ByteBuffer datagram, InetSocketAddress to) {
      byte[] bytes = new byte[datagram.remaining()];
      datagram.get(bytes);
      Packet packet = new Packet(nowNs + delayNs, address, to, bytes);
      sent.add(packet);
      inFlight.add(packet);
    }

    @Override
    public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long atNs) {
      heard.add(from);
    }

    @Override
    public long poll() {
      polledAtNs = polledAtNs < 0 ? nowNs : polledAtNs;
      return Long.MAX_VALUE;
    }
  }

  private static final long STEP_NS = MICROSECONDS.toNanos(500);

  final SplittableRandom random;
  final List<Packet> sent = new ArrayList<>();
  long nowNs;
  long delayNs = STEP_NS;
  double loss;
  Predicate<Packet> blocked = packet -> false;

  private final Map<InetSocketAddress, Port> ports = new LinkedHashMap<>();
  private final ArrayDeque<Packet> inFlight = new ArrayDeque<>();

  Wires(long seed) {
    random = new SplittableRandom(seed);
  }

  static InetSocketAddress address(int host) {
    return new InetSocketAddress("10.0." + (host >> 8) + "." + (host & 0xFF), 17002);
  }

  Port newPort() {
    Port port = new Port();
    ports.put(port.address, port);
    return port;
  }

  /** Sends bytes with any source address. */
  void inject(InetSocketAddress from, InetSocketAddress to, byte[] bytes) {
    inFlight.add(new Packet(nowNs + delayNs, from, to, bytes));
  }

  void run(long ms) {
    for (long endNs = nowNs + MILLISECONDS.toNanos(ms); nowNs < endNs; nowNs += STEP_NS) {
      while (!inFlight.isEmpty() && inFlight.peek().atNs() <= nowNs) {
        deliver(inFlight.poll());
      }
      ports.values().forEach(port -> port.unicast.poll());
    }
  }

  private void deliver(Packet packet) {
    for (Port port : ports.values()) {
      if ((packet.to() == null || packet.to().equals(port.address))
          && !blocked.test(packet)
          && random.nextDouble() >= loss) {
        (packet.to() == null ? port.multicast : port.unicast)
            .onDatagram(ByteBuffer.wrap(packet.bytes().clone()), packet.from(), nowNs);
      }
    }
  }
}
