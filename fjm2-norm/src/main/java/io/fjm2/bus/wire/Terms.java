package io.fjm2.bus.wire;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings that all nodes of a domain must share.
 *
 * @param durable whether the domain has a store
 * @param groups how many multicast groups its topics are spread over
 */
public record Terms(boolean durable, int groups) {
  public static final Terms DEFAULT = new Terms(false, 1);

  public static Terms of(Fjm2Url url) {
    return new Terms(url.isDurable(), url.get(Options.GROUPS));
  }

  /** Returns those of these settings that differ from the others, as a URL has them. */
  public String against(Terms others) {
    return Stream.of(
            durable == others.durable ? "" : "durable=" + durable,
            groups == others.groups ? "" : "groups=" + groups)
        .filter(option -> !option.isEmpty())
        .collect(Collectors.joining("&"));
  }
}
