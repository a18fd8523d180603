package io.fjm2.norm.domain;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The addresses at which other nodes of a unicast domain have answered a challenge. A node may have
 * several. For the event loop only, but for the two lists of addresses.
 */
public final class MeshRoutes {
  static final int MAX_ROUTES = 1024;

  /** Data for a dead host waits in our socket's buffer for ARP, in the way of everyone else's. */
  private static final long FRESH_NS = SECONDS.toNanos(3);

  /** A little over the time after which the bus evicts a node. */
  private static final long PRESENT_NS = SECONDS.toNanos(12);

  /** Until then a node is still called, so that a partition heals even if the seeds have gone. */
  private static final long REMEMBERED_NS = MINUTES.toNanos(10);

  /** One address of one node. */
  static final class Route {
    final long id;
    final InetSocketAddress address;
    long challenge;
    long heardAtNs;

    Route(long id, InetSocketAddress address) {
      this.id = id;
      this.address = address;
    }

    boolean isFresh(long nowNs) {
      return nowNs - heardAtNs < FRESH_NS;
    }
  }

  private final Map<InetSocketAddress, Route> routes = new LinkedHashMap<>();
  private final Map<Long, Route> best = new LinkedHashMap<>();
  private volatile List<InetSocketAddress> fresh = List.of();
  private volatile List<InetSocketAddress> present = List.of();

  /** Returns an address of each node that should get data. */
  public List<InetSocketAddress> fresh() {
    return fresh;
  }

  /** Returns an address of each node that should get control messages. */
  public List<InetSocketAddress> present() {
    return present;
  }

  Collection<Route> all() {
    return routes.values();
  }

  /** Returns one route to each node that was heard lately. */
  List<Route> members(long nowNs) {
    return best.values().stream().filter(route -> route.isFresh(nowNs)).toList();
  }

  boolean isMember(long id, long nowNs) {
    Route route = best.get(id);
    return route != null && route.isFresh(nowNs);
  }

  @Nullable Route find(InetSocketAddress address) {
    return routes.get(address);
  }

  /** Notes an answered challenge; returns null if the table is full of nodes that are alive. */
  @Nullable Route admit(long id, InetSocketAddress address, long nowNs) {
    Route route = routes.get(address);
    if (route != null && route.id == id) {
      onHeard(route, nowNs);
      return route;
    }
    if (route == null && routes.size() >= MAX_ROUTES) {
      Route oldest =
          all().stream().min(Comparator.comparingLong(one -> one.heardAtNs)).orElseThrow();
      if (oldest.isFresh(nowNs)) {
        return null;
      }
      routes.remove(oldest.address);
    }
    route = new Route(id, address);
    route.heardAtNs = nowNs;
    routes.put(address, route);
    refresh(nowNs);
    return route;
  }

  void onHeard(Route route, long nowNs) {
    boolean returned = !route.isFresh(nowNs);
    route.heardAtNs = nowNs;
    if (returned) {
      refresh(nowNs);
    }
  }

  void remove(long id, long nowNs) {
    all().removeIf(route -> route.id == id);
    refresh(nowNs);
  }

  /** Keeps to a node's first address while that works, so that its packets stay in order. */
  void refresh(long nowNs) {
    all().removeIf(route -> nowNs - route.heardAtNs > REMEMBERED_NS);
    best.clear();
    for (Route route : all()) {
      best.merge(
          route.id,
          route,
          (first, later) ->
              first.isFresh(nowNs) || first.heardAtNs >= later.heardAtNs ? first : later);
    }
    fresh = heardWithin(FRESH_NS, nowNs);
    present = heardWithin(PRESENT_NS, nowNs);
  }

  private List<InetSocketAddress> heardWithin(long ageNs, long nowNs) {
    return best.values().stream()
        .filter(route -> nowNs - route.heardAtNs < ageNs)
        .map(route -> route.address)
        .toList();
  }
}
