package io.fjm2.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.api.Counter;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.NodeStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code top} shows, for people and for programs. */
final class TopViews {
  private static final int MAX_TOPICS = 20;

  private record Flow(Rates.Topic topic, String publisher) {}

  private TopViews() {}

  static String text(Fjm2Url domain, Rates rates) {
    int count = rates.nodes().size() + rates.silent().size();
    if (count == 0) {
      return domain + ": no node is heard. If some are running, try doctor.\n";
    }
    return domain
        + ": "
        + count
        + (count == 1 ? " node\n" : " nodes\n")
        + table(
            List.of(
                "NODE",
                "SUBSCRIBES",
                "MESSAGES/S",
                "PACKETS/S",
                "REPAIRS/S",
                "NACKS/S",
                "LOSSES",
                "LIMITED BY"),
            Stream.concat(
                rates.nodes().stream().map(TopViews::row),
                rates.silent().stream()
                    .map(name -> List.of(name, "", "", "", "", "", "", "(does not answer)"))))
        + table(
            List.of("TOPIC", "MESSAGES/S", "SENT", "PUBLISHER"),
            rates.nodes().stream()
                .flatMap(node ->
                    node.topics().stream().map(topic -> new Flow(topic, node.status().name())))
                .sorted(Comparator.comparingLong(flow -> -flow.topic().messages()))
                .limit(MAX_TOPICS)
                .map(flow ->
                    List.of(
                        flow.topic().status().name(),
                        number(flow.topic().messages()),
                        number(flow.topic().status().messagesSent()),
                        flow.publisher())))
        + table(
            List.of("SLOW CONSUMER OF", "WHO"),
            rates.nodes().stream()
                .map(Rates.Node::status)
                .flatMap(node ->
                    node.slowConsumers().stream()
                        .map(slow -> List.of(slow.pattern(), node.name() + ", " + slow.name()))));
  }

  static String json(Rates rates) {
    List<Map<String, Object>> nodes = rates.nodes().stream().map(TopViews::fields).toList();
    return new String(Json.bytesOf(Map.of("nodes", nodes, "silent", rates.silent())), UTF_8);
  }

  private static Map<String, Object> fields(Rates.Node node) {
    NodeStatus status = node.status();
    return new TreeMap<>(
        Map.of(
            "name", status.name(),
            "gateway", status.gateway(),
            "subscriptions", status.subscriptions(),
            "messagesSent", status.messagesSent(),
            "limit", status.limit(),
            "perSecond",
                Map.of(
                    "messages",
                    node.messages(),
                    "packets",
                    node.packets(),
                    "repairs",
                    node.repairs(),
                    "nacks",
                    node.nacks()),
            "counters", status.counters(),
            "slowConsumers",
                status.slowConsumers().stream()
                    .map(slow -> Map.of("pattern", slow.pattern(), "name", slow.name()))
                    .toList(),
            "topics", node.topics().stream().map(TopViews::fields).toList()));
  }

  private static Map<String, Object> fields(Rates.Topic topic) {
    NodeStatus.Topic status = topic.status();
    return topic.messages() < 0
        ? Map.of("name", status.name(), "messagesSent", status.messagesSent())
        : Map.of(
            "name",
            status.name(),
            "messagesSent",
            status.messagesSent(),
            "perSecond",
            topic.messages());
  }

  private static List<String> row(Rates.Node node) {
    NodeStatus status = node.status();
    boolean sends = status.messagesSent() > 0 || status.count(Counter.DATA_SENT) > 0;
    return List.of(
        status.name() + (status.gateway() ? " (gateway)" : ""),
        number(status.gateway() ? -1 : status.subscriptions()),
        number(status.gateway() ? -1 : node.messages()),
        number(node.packets()),
        number(node.repairs()),
        number(node.nacks()),
        number(status.count(Counter.LOSS_EVENTS)),
        sends ? status.limit() : "");
  }

  private static String number(long value) {
    return value < 0 ? "-" : String.format(Locale.ROOT, "%,d", value);
  }

  /**
   * The first and the last column are text, and the rest numbers. Without rows there is no table.
   */
  private static String table(List<String> header, Stream<List<String>> body) {
    List<List<String>> rows = Stream.concat(Stream.of(header), body).toList();
    String format =
        IntStream.range(0, header.size() - 1)
                .mapToObj(column ->
                    (column == 0 ? "%-" : "%")
                        + rows.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s  ")
                .collect(Collectors.joining())
            + "%s";
    return rows.size() == 1
        ? ""
        : rows.stream()
            .map(row -> String.format(format, row.toArray()).stripTrailing())
            .collect(Collectors.joining("\n", "\n", "\n"));
  }
}
