package io.fjm2.bus.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.api.LogText;
import io.fjm2.api.NodeStatus;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes and reads the body of a {@link Control.Status}. Its node's name is the message's own. */
final class StatusCodec {
  private StatusCodec() {}

  /** Lists are cut where the buffer's limit is reached. */
  static void write(NodeStatus status, ByteBuffer out) {
    out.putInt(status.subscriptions()).putLong(status.messagesSent());
    ControlCodec.putText(status.limit(), out);
    // Each list leaves room for those after it, and at least for their counts.
    putList(
        status.counters().entrySet(),
        Map.Entry::getKey,
        Map.Entry::getValue,
        out.remaining() / 2,
        out);
    putList(
        status.slowConsumers(),
        slow -> slow.pattern() + "\n" + slow.name(),
        slow -> 0L,
        out.remaining() / 2,
        out);
    putList(
        status.topics(),
        NodeStatus.Topic::name,
        NodeStatus.Topic::messagesSent,
        out.remaining(),
        out);
  }

  static NodeStatus read(ByteBuffer in, boolean gateway) {
    int subscriptions = in.getInt();
    long messagesSent = in.getLong();
    String limit = LogText.printable(ControlCodec.text(in));
    Map<String, Long> counters = new TreeMap<>();
    list(in, Map::entry)
        .forEach(entry -> counters.put(LogText.printable(entry.getKey()), entry.getValue()));
    return new NodeStatus(
        "",
        gateway,
        subscriptions,
        messagesSent,
        limit,
        counters,
        list(in, (text, _) -> slowConsumer(text)),
        list(in, (name, count) -> new NodeStatus.Topic(LogText.printable(name), count)));
  }

  private static NodeStatus.SlowConsumer slowConsumer(String text) {
    int end = text.lastIndexOf('\n');
    return new NodeStatus.SlowConsumer(
        LogText.printable(end < 0 ? text : text.substring(0, end)),
        end < 0 ? "" : LogText.printable(text.substring(end + 1)));
  }

  private static <T> void putList(
      Collection<T> items,
      Function<T, String> text,
      Function<T, Long> number,
      int room,
      ByteBuffer out) {
    int start = out.position();
    int count = 0;
    out.put((byte) 0);
    for (T item : items) {
      byte[] bytes = text.apply(item).getBytes(UTF_8);
      int length = Math.min(0xFF, bytes.length);
      if (count < 0xFF && out.position() + 1 + length + Long.BYTES <= start + room) {
        out.put((byte) length).put(bytes, 0, length).putLong(number.apply(item));
        count++;
      }
    }
    out.put(start, (byte) count);
  }

  private static <T> List<T> list(ByteBuffer in, BiFunction<String, Long, T> item) {
    return Stream.generate(() -> item.apply(ControlCodec.text(in), in.getLong()))
        .limit(in.get() & 0xFF)
        .toList();
  }
}
