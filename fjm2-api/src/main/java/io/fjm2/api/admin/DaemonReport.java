package io.fjm2.api.admin;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A daemon's state at one moment. Totals run from its start. Texts and lists that exceed the limits
 * of {@link Exchange} are cut.
 *
 * @param runId random, and new at each start
 * @param name what the operator calls the site
 * @param listenHost a name or an address, which may be a wildcard
 * @param refusals how much it has refused, by reason
 */
public record DaemonReport(
    long runId,
    String name,
    String lanUrl,
    String listenHost,
    int listenPort,
    boolean paused,
    long heapUsedBytes,
    long heapMaxBytes,
    long cpuNanos,
    Map<String, Long> refusals,
    List<LinkReport> links) {

  public DaemonReport {
    name = Exchange.clip(name);
    lanUrl = Exchange.clip(lanUrl);
    listenHost = Exchange.clip(listenHost);
    Map<String, Long> sorted = new TreeMap<>();
    Map.copyOf(refusals).entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .limit(Exchange.MAX_COUNTERS)
        .forEach(counter -> sorted.put(Exchange.clip(counter.getKey()), counter.getValue()));
    refusals = Collections.unmodifiableMap(sorted);
    links = Exchange.clip(links, Exchange.MAX_LINKS);
  }

  public DaemonReport with(Map<String, Long> newRefusals, List<LinkReport> newLinks) {
    return new DaemonReport(
        runId,
        name,
        lanUrl,
        listenHost,
        listenPort,
        paused,
        heapUsedBytes,
        heapMaxBytes,
        cpuNanos,
        newRefusals,
        newLinks);
  }
}
