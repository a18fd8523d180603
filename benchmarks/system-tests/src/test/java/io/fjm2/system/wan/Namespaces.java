package io.fjm2.system.wan;

import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import java.io.IOException;
import java.util.List;

/** Hosts that are network namespaces. */
final class Namespaces implements Hosts {
  private final Lan network = Lan.wan();

  Namespaces() throws IOException {}

  @Override
  public Child on(String host, List<String> command) throws IOException {
    return network.on(host, command);
  }

  @Override
  public void close() {
    network.close();
  }
}
