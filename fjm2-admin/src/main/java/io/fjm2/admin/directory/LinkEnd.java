package io.fjm2.admin.directory;

import static io.fjm2.admin.directory.History.rate;

import io.fjm2.admin.directory.Views.Flow;
import io.fjm2.admin.directory.Views.LinkDetail;
import io.fjm2.admin.directory.Views.LinkView;
import io.fjm2.admin.directory.Views.TopicView;
import io.fjm2.api.admin.LinkReport;
import io.fjm2.api.admin.TopicReport;
import java.util.HexFormat;
import java.util.function.ToLongFunction;

/** Turns one daemon's running totals for a link into rates. */
final class LinkEnd {
  private final History history =
      new History("sentBytesPerSecond", "receivedBytesPerSecond", "roundTripSeconds", "lossRatio");
  private LinkReport latest;
  private LinkReport sampled;
  private LinkReport sampledBefore;
  private double secondsBetween = 1;
  private long sampledAtMs;

  LinkEnd(LinkReport first, long uptimeMs) {
    latest = first;
    sampled = first;
    sampledBefore = first;
    sampledAtMs = uptimeMs;
  }

  void update(LinkReport report, long uptimeMs, long nowMs) {
    latest = report;
    if (uptimeMs - sampledAtMs < Registration.MIN_SAMPLE_MS) {
      return;
    }
    secondsBetween = (uptimeMs - sampledAtMs) / 1000.0;
    sampledAtMs = uptimeMs;
    sampledBefore = sampled;
    sampled = report;
    if (report.up()) {
      LinkView view = view();
      history.add(
          nowMs,
          view.sent().bytesPerSecond(),
          view.received().bytesPerSecond(),
          view.roundTripSeconds(),
          view.lossRatio());
    }
  }

  LinkView view() {
    double packets = rateOf(LinkReport::packetsSent);
    return new LinkView(
        HexFormat.of().toHexDigits(latest.peerRunId()),
        latest.peerName(),
        latest.peerAddress(),
        latest.transport(),
        latest.up(),
        latest.datagramBytes(),
        latest.roundTripMicros() / 1e6,
        packets == 0 ? 0 : Math.min(1, rateOf(LinkReport::packetsRepaired) / packets),
        latest.packetsSent(),
        latest.packetsRepaired(),
        flow(LinkReport::bytesSent, LinkReport::messagesSent),
        flow(LinkReport::bytesReceived, LinkReport::messagesReceived));
  }

  LinkDetail detail(long nowMs) {
    return new LinkDetail(
        view(), sampled.topics().stream().map(this::topicView).toList(), history.view(nowMs));
  }

  private TopicView topicView(TopicReport topic) {
    // A topic that has just entered the list may have been crossing for long: it has no rate yet.
    TopicReport before =
        sampledBefore.topics().stream()
            .filter(old -> old.direction() == topic.direction() && old.name().equals(topic.name()))
            .findFirst()
            .orElse(topic);
    return new TopicView(
        topic.name(),
        topic.direction(),
        new Flow(
            topic.bytes(),
            topic.messages(),
            rate(before.bytes(), topic.bytes(), secondsBetween),
            rate(before.messages(), topic.messages(), secondsBetween)));
  }

  private Flow flow(ToLongFunction<LinkReport> bytes, ToLongFunction<LinkReport> messages) {
    return new Flow(
        bytes.applyAsLong(latest), messages.applyAsLong(latest), rateOf(bytes), rateOf(messages));
  }

  private double rateOf(ToLongFunction<LinkReport> total) {
    return rate(total.applyAsLong(sampledBefore), total.applyAsLong(sampled), secondsBetween);
  }
}
