package io.fjm2.api.admin;

import java.util.Objects;

/**
 * The answer to a {@link Renewal}.
 *
 * @param listVersion a daemon that holds any other version fetches the list
 * @param order repeated until the daemon's report shows that it has obeyed
 */
public record Lease(long listVersion, Order order) {

  /** What an operator has asked of a daemon. */
  public enum Order {
    NONE,
    PAUSE,
    RESUME,
    STOP
  }

  public Lease {
    Objects.requireNonNull(order, "order");
  }
}
