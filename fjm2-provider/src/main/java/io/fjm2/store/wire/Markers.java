package io.fjm2.store.wire;

import io.fjm2.bus.inbox.Router;
import io.fjm2.bus.message.TopicNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Topics that carry nothing: by subscribing to one, the store shows publishers that it has a
 * subscription which may want their messages. Two names that share a marker only cost a copy.
 */
public final class Markers {

  private Markers() {}

  /** Returns the marker of a subscription's pattern: that of its words before any wildcard. */
  public static String ofPattern(String pattern) {
    if (!TopicNames.hasWildcard(pattern)) {
      return marker(pattern);
    }
    return marker(
        Stream.of(pattern.split("\\.", -1))
            .takeWhile(word -> word.isEmpty() || !TopicNames.hasWildcard(word))
            .map(word -> word + ".")
            .collect(Collectors.joining("", "", TopicNames.REST)));
  }

  /** Returns the markers of all the patterns that could match a topic. */
  public static List<String> ofTopic(String topic) {
    List<String> markers = new ArrayList<>(List.of(marker(topic)));
    if (!topic.startsWith(TopicNames.RESERVED_PREFIX)) {
      markers.add(marker(TopicNames.REST));
      String words = topic + ".";
      for (int dot = words.indexOf('.'); dot >= 0; dot = words.indexOf('.', dot + 1)) {
        markers.add(marker(words.substring(0, dot + 1) + TopicNames.REST));
      }
    }
    return markers;
  }

  private static String marker(String text) {
    return Router.LINK_PREFIX + "want." + Integer.toHexString(text.hashCode());
  }
}
