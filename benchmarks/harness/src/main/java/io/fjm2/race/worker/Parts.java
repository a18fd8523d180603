package io.fjm2.race.worker;

import static io.fjm2.race.Client.DEFAULT_PRIORITY;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Figure;
import io.fjm2.race.Role;
import io.fjm2.race.Setting;
import io.fjm2.race.Topic;
import io.fjm2.race.Wan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;

/** Puts together the parts that make up a role. */
final class Parts {
  private static final Payload URGENT = new Payload(Client.URGENT_SIZE, true);
  private static final Set<Role> TIMED =
      Set.of(
          Role.PRIORITY_PUBLISHER,
          Role.PRIORITY_SUBSCRIBER,
          Role.TIMED_PUBLISHER,
          Role.TIMED_SUBSCRIBER);
  private static final double OVERLOAD = 1.1;
  private static final int BRIEF_COUNT = 100;

  private final Client client;
  private final Case race;
  private final int number;

  private Parts(Client client, Case race, int number) {
    this.client = client;
    this.race = race;
    this.number = number;
  }

  /** Sets up the role for the worker that has this number among those who play it. */
  static List<Part> of(Role role, int number, Case race, Map<String, String> options)
      throws Exception {
    return switch (role) {
      case BROKER -> {
        contender().startBroker(race, options);
        yield List.of();
      }
      case DELAY_LINE -> {
        for (int port : List.of(Wan.FJM2D_PORT, Wan.VXLAN_PORT)) {
          DelayLine.start(Wan.roundTripMs(race), Wan.NEAR_ADDRESS, Wan.FAR_ADDRESS, port);
        }
        yield List.of();
      }
      case EXPERIMENTER -> {
        Map<Figure, Double> figures = contender().experiment(race, options);
        yield List.of(
            Part.reporting(
                sample -> figures.forEach((figure, value) -> sample.put(figure.name(), value))));
      }
      case TCP_SOURCE -> List.of(TcpFlow.source());
      case DATAGRAM_SOURCE -> List.of(DatagramFlow.source());
      case DATAGRAM_SINK -> List.of(DatagramFlow.sink());
      case NEWCOMER ->
          List.of(
              new Newcomer(
                  () -> contender().connect(race, options),
                  new Payload(race.number(Setting.SIZE), false)));
      default -> connected(role, number, race, options);
    };
  }

  private static Contender contender() {
    return ServiceLoader.load(Contender.class).findFirst().orElseThrow();
  }

  private static List<Part> connected(Role role, int number, Case race, Map<String, String> options)
      throws Exception {
    List<Part> parts = new ArrayList<>();
    if (race.text(Setting.WORKLOAD).equals("idle")) {
      parts.add(new Footprint());
    }
    Client client = contender().connect(race, options);
    parts.addAll(new Parts(client, race, number).ofClient(role));
    parts.add(Part.reporting(client::report));
    return parts;
  }

  private List<Part> ofClient(Role role) throws Exception {
    int pace = race.number(Setting.PACE);
    Payload data = new Payload(race.number(Setting.SIZE), TIMED.contains(role));
    return switch (role) {
      case SUBSCRIBER, TIMED_SUBSCRIBER -> List.of(subscriber(Topic.DATA, data));
      case TCP_SINK -> List.of(subscriber(Topic.DATA, data), TcpFlow.sink());
      case SLOW_SUBSCRIBER -> List.of(subscribe(Topic.DATA, new SlowSubscriber()));
      case PRIORITY_SUBSCRIBER ->
          List.of(subscriber(Topic.DATA, data), subscriber(Topic.URGENT, URGENT));
      case BOTH_ENDS -> List.of(subscriber(Topic.DATA, data), publishers(data).get(0));
      case PUBLISHER -> publishers(data);
      case TIMED_PUBLISHER ->
          List.of(new Publisher(source(Topic.DATA, data, DEFAULT_PRIORITY, 0), pace));
      case BRIEF_PUBLISHER ->
          List.of(new Publisher(source(Topic.DATA, data, DEFAULT_PRIORITY, 0), pace, BRIEF_COUNT));
      case PACED_PUBLISHER -> {
        int timeToLiveMs = race.number(Setting.TIME_TO_LIVE);
        yield List.of(
            new Publisher(source(Topic.DATA, data, DEFAULT_PRIORITY, timeToLiveMs), pace));
      }
      case PRIORITY_PUBLISHER ->
          List.of(
              new Publisher(source(Topic.DATA, data, 0, 0), Publisher.FLAT_OUT),
              new Publisher(source(Topic.URGENT, URGENT, 9, 0), pace));
      case PING -> List.of(relay(Topic.REPLY, Topic.DATA, data, true));
      case ECHO -> List.of(relay(Topic.DATA, Topic.REPLY, data, false));
      default -> throw new IllegalArgumentException(role + " is no client");
    };
  }

  private List<Part> publishers(Payload payload) throws Exception {
    int sessions = race.number(Setting.SESSIONS);
    List<Part> publishers = new ArrayList<>();
    for (int session = 0; session < sessions; session++) {
      Client.Sender sender = client.sender(Topic.DATA, DEFAULT_PRIORITY, 0);
      Source source = new Source(Topic.DATA, sender, payload, number * sessions + session);
      publishers.add(new Publisher(source, offeredPace()));
    }
    return publishers;
  }

  /**
   * Many publishers flat out would fill their buffers with minutes of work for a slow link, so
   * together they offer just more than it can carry.
   */
  private int offeredPace() {
    if (!race.has(Setting.LINK) || race.streams() == 1) {
      return Publisher.FLAT_OUT;
    }
    double bitsPerSecond = OVERLOAD * race.linkBitsPerSecond() / race.streams();
    return (int) Math.ceil(bitsPerSecond / Byte.SIZE / race.number(Setting.SIZE));
  }

  private Source source(Topic topic, Payload payload, int priority, long timeToLiveMs)
      throws Exception {
    return new Source(topic, client.sender(topic, priority, timeToLiveMs), payload, number);
  }

  private Part subscriber(Topic topic, Payload payload) throws Exception {
    return subscribe(
        topic, new Subscriber(topic, payload, race.streams(), race.number(Setting.TOPICS)));
  }

  private Part relay(Topic from, Topic to, Payload payload, boolean opens) throws Exception {
    Source outgoing = source(to, payload, DEFAULT_PRIORITY, 0);
    return subscribe(from, new Relay(new Subscriber(from, payload, 1, 1), outgoing, opens));
  }

  private <T extends Part & Client.Receiver> Part subscribe(Topic topic, T part) throws Exception {
    client.subscribe(topic, part);
    return part;
  }
}
