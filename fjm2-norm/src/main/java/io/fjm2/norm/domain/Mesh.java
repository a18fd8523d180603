package io.fjm2.norm.domain;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.domain.MeshMessage.Kind;
import io.fjm2.norm.domain.MeshMessage.Member;
import io.fjm2.norm.domain.MeshRoutes.Route;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.receiver.DatagramSink;
import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Finds the nodes of a unicast domain, starting from its seeds. An address gets nothing longer than
 * what it sent, and its traffic is not passed on, until it has answered a challenge. For the event
 * loop only.
 */
public final class Mesh implements PacketHandler {
  /** What a mesh needs of its transport. */
  public interface Host {
    /** Returns the seeds' addresses so far. */
    List<InetSocketAddress> seeds();

    /** Says whether every seed's name has been looked up once. */
    boolean isResolved();

    /** A node has said goodbye. */
    void onDeparture();

    void warn(String kind, String text);
  }

  /** Enough for an answer that comes from another address than the one that was called. */
  private static final int TURNS = 3;

  private static final long BRISK_ROUND_NS = MILLISECONDS.toNanos(15);
  private static final long ROUND_NS = SECONDS.toNanos(1);

  /** How long a new node waits for a first answer, and how long it stays brisk after that. */
  private static final long SEARCH_NS = MILLISECONDS.toNanos(180);

  private static final long MAX_SEARCH_NS = SECONDS.toNanos(2);
  private static final long COMPLAIN_AFTER_NS = SECONDS.toNanos(8);

  private final long id;
  private final byte[] secret = new byte[32];
  private final MessageDigest digest;
  private final MeshRoutes routes;
  private final Host host;
  private final DatagramSink out;
  private final PacketHandler next;
  private final int membersPerList;
  private final LongSupplier clock;
  private final Counters counters;
  private final NetworkObserver observer;
  private final Allowance lists = new Allowance(MILLISECONDS.toNanos(2), 256);

  /** When each node that we cannot reach was first listed. */
  private final Map<Long, Long> listedAtNs = new LinkedHashMap<>();

  private boolean searching = true;
  private long startedAtNs = -1;
  private long resolvedAtNs;
  private long firstAnswerNs = -1;
  private long searchEndsNs;
  private long roundAtNs;
  private int rounds;

  public Mesh(
      MeshRoutes routes,
      Host host,
      DatagramSink out,
      PacketHandler next,
      int datagramSize,
      LongSupplier clock,
      Counters counters,
      NetworkObserver observer) {
    this.routes = routes;
    this.host = host;
    this.out = out;
    this.next = next;
    this.clock = clock;
    this.counters = counters;
    this.observer = observer;
    membersPerList = (datagramSize - MeshMessage.HEADER_BYTES) / MeshMessage.MEMBER_BYTES;
    SecureRandom random = new SecureRandom();
    id = random.nextLong();
    random.nextBytes(secret);
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This JDK lacks SHA-256", e);
    }
  }

  @Override
  public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
    if (MeshMessage.isOne(datagram)) {
      MeshMessage message = MeshMessage.read(datagram);
      if (message == null) {
        counters.increment(Counter.INVALID_DATAGRAMS);
      } else if (message.sender() != id) {
        onMessage(message, from, nowNs);
      }
      return;
    }
    Route route = routes.find(from);
    if (route == null) {
      counters.increment(Counter.FOREIGN_DATAGRAMS);
    } else {
      routes.onHeard(route, nowNs);
      next.onDatagram(datagram, from, nowNs);
    }
  }

  /** The handler's own time of listening begins only when the search for nodes is over. */
  @Override
  public long poll() {
    long nowNs = clock.getAsLong();
    if (nowNs >= roundAtNs) {
      search(nowNs);
      round(nowNs);
      roundAtNs =
          nowNs + (searching || nowNs < searchEndsNs + SEARCH_NS ? BRISK_ROUND_NS : ROUND_NS);
    }
    return searching ? roundAtNs : Math.min(roundAtNs, next.poll());
  }

  /** Tells the others to send no more. One that misses it stops when we have been silent. */
  public void leave() {
    routes.all().forEach(route -> send(Kind.BYE, route, List.of()));
  }

  private void search(long nowNs) {
    if (startedAtNs < 0) {
      startedAtNs = nowNs;
    }
    if (!searching) {
      return;
    }
    // The time counts from when the last seed could be called; a pause of our own starts it again.
    if (rounds == 0 || !host.isResolved() || nowNs - roundAtNs > SEARCH_NS / 2) {
      resolvedAtNs = nowNs;
      searchEndsNs = Math.max(searchEndsNs, nowNs + SEARCH_NS);
    }
    if (nowNs >= searchEndsNs || nowNs - startedAtNs > MAX_SEARCH_NS) {
      searching = false;
      searchEndsNs = nowNs;
    }
  }

  private void round(long nowNs) {
    routes.refresh(nowNs);
    List<Route> members = routes.members(nowNs);
    Route asked = members.isEmpty() ? null : members.get(Math.floorMod(rounds, members.size()));
    rounds++;
    for (Route route : routes.all()) {
      send(
          route == asked ? Kind.WHO : route.isFresh(nowNs) ? Kind.HERE : Kind.CALL,
          route,
          List.of());
    }
    List<InetSocketAddress> seeds = host.seeds();
    for (InetSocketAddress seed : seeds) {
      if (routes.find(seed) == null) {
        call(seed, true);
      }
    }
    if (firstAnswerNs < 0 && !seeds.isEmpty() && nowNs - startedAtNs > COMPLAIN_AFTER_NS) {
      firstAnswerNs = 0;
      host.warn(
          "seeds",
          "No node answers at "
              + seeds.stream().limit(8).map(NetUtil::toSocketAddressString).toList()
              + ". If one runs there, let UDP through to that port, or run fjm2.jar doctor.");
    }
  }

  private void onMessage(MeshMessage message, InetSocketAddress from, long nowNs) {
    int turns = Math.min(TURNS, message.turns()) - 1;
    if (message.echo() != challengeFor(from)) {
      if (turns >= 0 && message.kind() != Kind.BYE) {
        send(Kind.CALL, turns, message.challenge(), from, List.of());
      }
      return;
    }
    if (message.kind() == Kind.BYE) {
      routes.remove(message.sender(), nowNs);
      host.onDeparture();
      return;
    }
    boolean arrives = !routes.isMember(message.sender(), nowNs);
    Route route = routes.admit(message.sender(), from, nowNs);
    if (route == null) {
      counters.increment(Counter.TABLE_OVERFLOWS);
      host.warn(
          "routes", "A unicast domain holds " + MeshRoutes.MAX_ROUTES + " addresses: split it.");
      return;
    }
    route.challenge = message.challenge();
    boolean first = arrives && onArrival(route, nowNs);
    if (first || message.kind() == Kind.CALL) {
      send(first ? Kind.WHO : Kind.HERE, route, List.of());
    }
    if (message.kind() == Kind.WHO && lists.take(nowNs)) {
      sendList(route, nowNs);
    } else if (message.kind() == Kind.LIST) {
      message.members().forEach(member -> onListed(member, from.getAddress(), nowNs));
    }
  }

  /** Returns whether this is the only node that we know. */
  private boolean onArrival(Route route, long nowNs) {
    listedAtNs.remove(route.id);
    if (firstAnswerNs < 0) {
      firstAnswerNs = nowNs - resolvedAtNs;
    }
    if (searching) {
      // Time for its list to come and for the nodes on it to answer, on a path as slow as the
      // first.
      searchEndsNs = nowNs + 3 * firstAnswerNs + 4 * BRISK_ROUND_NS;
    }
    return routes.fresh().size() == 1;
  }

  private void sendList(Route to, long nowNs) {
    List<Member> members =
        routes.members(nowNs).stream()
            .filter(route -> route.id != to.id)
            .map(route -> new Member(route.id, route.address))
            .toList();
    for (int from = 0; from < members.size(); from += membersPerList) {
      send(Kind.LIST, to, members.subList(from, Math.min(members.size(), from + membersPerList)));
    }
  }

  /** Hearsay earns one call; a node that is really there is listed again. */
  private void onListed(Member member, InetAddress teller, long nowNs) {
    InetAddress address = asSeenFromHere(member.address().getAddress(), teller);
    if (member.id() == id
        || routes.isMember(member.id(), nowNs)
        || address.isMulticastAddress()
        || address.isAnyLocalAddress()
        || member.address().getPort() == 0) {
      return;
    }
    InetSocketAddress target = new InetSocketAddress(address, member.address().getPort());
    call(target, false);
    if (nowNs - listedAtNs.computeIfAbsent(member.id(), _ -> nowNs) > COMPLAIN_AFTER_NS) {
      String name = NetUtil.toSocketAddressString(target);
      host.warn(
          "unreached " + name,
          "Other nodes hear the node at "
              + name
              + ", but it does not answer this one: let UDP through between the two.");
    }
    if (listedAtNs.size() > MeshRoutes.MAX_ROUTES) {
      listedAtNs.remove(listedAtNs.keySet().iterator().next());
    }
  }

  /** A loopback address means the teller's host, and a link-local one the link that it is on. */
  private static InetAddress asSeenFromHere(InetAddress listed, InetAddress teller) {
    if (listed.isLoopbackAddress() && !teller.isLoopbackAddress()) {
      return teller;
    }
    try {
      return listed instanceof Inet6Address
              && listed.isLinkLocalAddress()
              && teller instanceof Inet6Address scoped
          ? Inet6Address.getByAddress(null, listed.getAddress(), scoped.getScopeId())
          : listed;
    } catch (UnknownHostException e) {
      throw new IllegalStateException("An IPv6 address has 16 bytes", e);
    }
  }

  private void call(InetSocketAddress address, boolean seed) {
    observer.onCall(address, seed);
    send(Kind.CALL, TURNS, 0, address, List.of());
  }

  private void send(Kind kind, Route route, List<Member> members) {
    send(kind, TURNS, route.challenge, route.address, members);
  }

  private void send(Kind kind, int turns, long echo, InetSocketAddress to, List<Member> members) {
    out.send(new MeshMessage(kind, turns, id, challengeFor(to), echo, members).toDatagram(), to);
  }

  /** Worked out afresh each time, so that a forged call takes no memory. */
  private long challengeFor(InetSocketAddress address) {
    digest.update(secret);
    digest.update(address.getAddress().getAddress());
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, address.getPort()));
    return ByteBuffer.wrap(digest.digest()).getLong();
  }
}
