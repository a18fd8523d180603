package io.fjm2.sim;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreHost;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.bus.core.Lane;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.drive.Transmitter;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A simulated host that drives one bus node. */
public abstract class SimCoreHost extends SimHost implements CoreHost {
  public final Origin origin;
  public final List<String> warnings = new ArrayList<>();
  public final List<String> faults = new ArrayList<>();

  /** Whether a fault is part of the scenario, rather than a failure of the test. */
  public boolean mayFail;

  public long wallClockOffsetMs = 1_800_000_000_000L;

  private final Terms terms;
  private final Set<Integer> joined = new HashSet<>(Set.of(0));

  SimCoreHost(Simulator simulator, Terms terms) {
    super(simulator);
    this.terms = terms;
    origin =
        CoreSettings.origin(
            CoreSettings.newOriginId(simulator.random), address.getPort(), "127.0.0.1");
  }

  CoreSettings settings(long maxRate, int proactiveParity, boolean local) {
    return new CoreSettings(
        origin,
        address.getPort(),
        1472,
        SOCKET_BUFFER_BYTES,
        4 << 20,
        maxRate,
        proactiveParity,
        50,
        terms,
        local,
        false);
  }

  List<Lane> lanesOf(BusCore core) {
    return IntStream.range(0, Lane.COUNT * terms.groups()).mapToObj(core::lane).toList();
  }

  @Override
  protected int groupOf(Transmitter.Source sender) {
    return ((Lane) sender).group();
  }

  @Override
  public boolean hasJoined(int group) {
    return joined.contains(group);
  }

  @Override
  public void setJoined(int group, boolean value) {
    assertThat(value ? joined.add(group) : joined.remove(group)).as("a change").isTrue();
  }

  @Override
  public long nanoTime() {
    return simulator.nowNs();
  }

  @Override
  public long wallClockMs() {
    return wallClockOffsetMs + NANOSECONDS.toMillis(simulator.nowNs());
  }

  @Override
  public boolean isThisHost(InetAddress peer) {
    return false;
  }

  @Override
  public void setLoopback(boolean needed) {
    throw new AssertionError("Every simulated node has a host of its own");
  }

  @Override
  public void wakeNode() {
    wake();
  }

  @Override
  public void wakeLane(int lane) {
    wake();
  }

  @Override
  public void onProgress() {
    wake();
  }

  @Override
  public void onLoss(LossEvent event, Set<LossListener> affected) {
    affected.forEach(listener -> listener.onLoss(event));
  }

  @Override
  public void warn(String kind, String text) {
    warnings.add(text);
  }

  @Override
  public void onFault(String text) {
    assertThat(mayFail).as(text).isTrue();
    faults.add(text);
  }
}
