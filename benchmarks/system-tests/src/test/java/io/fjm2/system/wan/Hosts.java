package io.fjm2.system.wan;

import io.fjm2.testing.Child;
import java.io.IOException;
import java.util.List;

/**
 * The hosts of {@code testnet wan}: a1 and the gateway ga on 10.77.1.0/24, b1 and gb on
 * 10.77.2.0/24, and the gateways at 10.77.0.1 and .2 on a WAN. They share the tests' files.
 */
interface Hosts extends AutoCloseable {
  Child on(String host, List<String> command) throws IOException;

  @Override
  void close();
}
