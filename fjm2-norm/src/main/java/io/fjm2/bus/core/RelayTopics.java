package io.fjm2.bus.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.message.TopicNames;
import io.fjm2.bus.wire.Piece;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics that pass one port of a relay. Past a limit, the table starts afresh. */
final class RelayTopics {

  /** Counts what passes one way. */
  static final class Meter {
    private long messages;
    private long bytes;

    void add(Piece piece) {
      messages += piece.isLast() ? 1 : 0;
      bytes += piece.bytes().length;
    }

    RelayPort.Traffic read(String topic, boolean outward) {
      return new RelayPort.Traffic(topic, outward, messages, bytes);
    }
  }

  /** One topic at one port. */
  static final class Topic {
    final RelayPort port;
    final byte[] bytes;
    final String name;
    final Meter in = new Meter();
    final Meter out = new Meter();

    /** The same topic at the other ports that want it; current while the stamp is. */
    Topic[] onward = {};

    /** The version of the oldest carried interest that matches it. */
    long wantedSince;

    long stamp = -1;

    /** This port's nodes that want it, on the lane last used; current while the version is. */
    @Nullable Audience audience;

    long routesVersion;

    Topic(RelayPort port, byte[] bytes) {
      this.port = port;
      this.bytes = bytes;
      name = new String(bytes, UTF_8);
    }
  }

  final Meter in = new Meter();
  final Meter out = new Meter();

  private final RelayPort port;
  private final Map<Cursor.Key, Topic> byName = new HashMap<>();
  private final Cursor.Key probe = new Cursor.Key();

  RelayTopics(RelayPort port) {
    this.port = port;
  }

  Topic get(byte[] data, int offset, int length) {
    Topic topic = byName.get(probe.set(data, offset, length));
    if (topic == null) {
      if (byName.size() >= port.relay.cacheSize()) {
        byName.clear();
        port.relay.version++;
      }
      topic = new Topic(port, Arrays.copyOfRange(data, offset, offset + length));
      byName.put(new Cursor.Key().set(topic.bytes, 0, length), topic);
    }
    return topic;
  }

  /** Brings up to date where a topic that arrives at this port goes. */
  void route(Topic topic) {
    if (topic.stamp == port.relay.version) {
      return;
    }
    List<RelayInterests.Carried> matching =
        TopicNames.hasWildcard(topic.name) ? List.of() : port.interests.match(topic.name);
    topic.wantedSince =
        matching.stream().mapToLong(carried -> carried.version).min().orElse(Long.MAX_VALUE);
    topic.onward =
        port.others().stream()
            .filter(
                other -> !matching.isEmpty() && !other.core.publishing.match(topic.name).isEmpty())
            .map(other -> other.topics.get(topic.bytes, 0, topic.bytes.length))
            .toArray(Topic[]::new);
    topic.stamp = port.relay.version;
  }

  /** Lets go of the other ports, one of which has closed. */
  void forgetRoutes() {
    byName.values().forEach(topic -> topic.onward = new Topic[0]);
  }

  List<RelayPort.Traffic> traffic(int mostTopics) {
    Stream<RelayPort.Traffic> busiest =
        byName.values().stream()
            .flatMap(topic ->
                Stream.of(topic.in.read(topic.name, false), topic.out.read(topic.name, true)))
            .filter(traffic -> traffic.messages() > 0 || traffic.bytes() > 0)
            .sorted(Comparator.comparingLong(RelayPort.Traffic::bytes).reversed())
            .limit(mostTopics);
    return Stream.concat(Stream.of(in.read("", false), out.read("", true)), busiest).toList();
  }
}
