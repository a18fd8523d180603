package io.fjm2.cli.doctor;

import io.fjm2.api.Counters;
import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.domain.KeyMismatch;
import io.fjm2.norm.domain.NetworkObserver;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.Probe;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a doctor has heard. Its methods are safe for any thread; its fields are read once the
 * transport has closed.
 */
final class Evidence implements PacketHandler, NetworkObserver {
  /** Enough to show any fault; each is sent probes. */
  private static final int MAX_ENTRIES = 256;

  /** A probe, and the asking doctor's settings. */
  static final int QUESTION_BYTES = Probe.MIN_BYTES + 2;

  final long asker = new SecureRandom().nextLong();
  final Map<InetSocketAddress, Contact> contacts = new LinkedHashMap<>();
  final Map<InetAddress, KeyMismatch> mismatches = new LinkedHashMap<>();

  /** The interfaces on which each host's multicast arrived. */
  final Map<InetAddress, Set<String>> heardOn = new LinkedHashMap<>();

  /** Senders that we may be unable to hear in any other way, for want of a proof. */
  final Map<InetSocketAddress, Contact> sealedSenders = new LinkedHashMap<>();

  /** Whom a unicast domain has called, and whether as a seed. */
  final Map<InetSocketAddress, Boolean> called = new LinkedHashMap<>();

  final Set<String> unresolved = new LinkedHashSet<>();
  boolean heardItself;

  private final Map<InetSocketAddress, Contact> leads = new LinkedHashMap<>();
  private final NormPacket packet = new NormPacket();
  private final Counters unread = new Counters();
  private @Nullable InetSocketAddress self;
  private long lastNewsNs = System.nanoTime();

  /** Puts settings in a question's padding, where another doctor finds them. */
  static ByteBuffer withTerms(ByteBuffer question, Terms terms) {
    return question
        .put(Probe.MIN_BYTES, (byte) (terms.durable() ? 1 : 0))
        .put(Probe.MIN_BYTES + 1, (byte) terms.groups());
  }

  synchronized void setSelf(InetSocketAddress address) {
    self = address;
  }

  /** Returns every address at which a node or a doctor may take unicast. */
  synchronized List<InetSocketAddress> addresses() {
    return Stream.of(contacts, leads, sealedSenders)
        .flatMap(table -> table.keySet().stream())
        .distinct()
        .toList();
  }

  /** Returns when someone was last heard for the first time. */
  synchronized long lastNewsNs() {
    return lastNewsNs;
  }

  synchronized boolean hasAnsweredAll(int size) {
    return contacts.values().stream().allMatch(contact -> contact.longestProbe >= size);
  }

  /** Notes a datagram of the domain's group, as a socket beside the transport's heard it. */
  synchronized void onMulticast(InetSocketAddress from, List<String> interfaces, boolean sealed) {
    if (from.equals(self)) {
      heardItself = true;
      return;
    }
    Set<String> names = entry(heardOn, from.getAddress(), _ -> new TreeSet<>());
    names.addAll(interfaces);
    if (sealed) {
      entry(sealedSenders, from, Contact::new).onHeard();
    }
  }

  synchronized void onBeacon(InetSocketAddress doctor) {
    if (!doctor.equals(self)) {
      entry(leads, doctor, Contact::new).onHeard();
    }
  }

  /** Returns the doctors whose beacons came. */
  synchronized List<Contact> doctors() {
    return List.copyOf(leads.values());
  }

  @Override
  public synchronized void onProbe(Probe probe, ByteBuffer datagram, InetSocketAddress from) {
    if (from.equals(self)) {
      return;
    }
    Contact contact = heard(from);
    boolean byGroup = probe.answer() ? probe.answerByGroup() : probe.askedByGroup();
    contact.multicastIn |= byGroup;
    contact.unicastIn |= !byGroup;
    if (!probe.answer() && datagram.remaining() >= QUESTION_BYTES) {
      int at = datagram.position() + Probe.MIN_BYTES;
      contact.terms = new Terms(datagram.get(at) != 0, datagram.get(at + 1) & 0xFF);
    }
    if (probe.answer() && probe.asker() == asker) {
      contact.multicastOut |= probe.askedByGroup();
      contact.unicastOut |= !probe.askedByGroup();
      if (datagram.remaining() >= Math.min(probe.size(), probe.limit())) {
        contact.longestProbe = Math.max(contact.longestProbe, probe.size());
      }
    }
  }

  @Override
  public synchronized void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
    if (!packet.parse(datagram, unread) || !packet.isCommand(Norm.CMD_APPLICATION)) {
      return;
    }
    Control message;
    try {
      message = ControlCodec.read(datagram.slice(packet.payloadAt, packet.payloadLength));
    } catch (IllegalArgumentException malformed) {
      return;
    }
    if (message != null) {
      Contact contact = heard(from);
      contact.terms = message.terms();
      contact.multicastIn = true; // no node knows of us, so none sends us its own unicast
    }
  }

  @Override
  public long poll() {
    return Long.MAX_VALUE;
  }

  @Override
  public synchronized void onKeyMismatch(InetSocketAddress from, KeyMismatch mismatch) {
    entry(mismatches, from.getAddress(), _ -> mismatch);
  }

  @Override
  public synchronized void onUnresolved(String name) {
    unresolved.add(name);
  }

  @Override
  public synchronized void onCall(InetSocketAddress address, boolean seed) {
    entry(called, address, _ -> seed);
  }

  private Contact heard(InetSocketAddress from) {
    Contact contact = entry(contacts, from, Contact::new);
    contact.onHeard();
    return contact;
  }

  /** Returns a table's entry, which is not kept if the table is full. */
  private <K, V> V entry(Map<K, V> table, K key, Function<K, V> fresh) {
    V value = table.get(key);
    if (value == null) {
      value = fresh.apply(key);
      if (table.size() < MAX_ENTRIES) {
        table.put(key, value);
        lastNewsNs = System.nanoTime();
      }
    }
    return value;
  }
}
