package io.fjm2.norm;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.bus.message.Style;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Norm;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A short, seeded run of Jazzer, from a corpus of real traffic. Lengthen it with -Dfuzz.runs. */
class FuzzTest {
  private static final long RUNS = Long.getLong("fuzz.runs", 60_000);

  @TempDir Path folder;

  private void save(byte parser, List<byte[]> pieces) throws IOException {
    ByteArrayOutputStream input = new ByteArrayOutputStream();
    input.write(parser);
    for (byte[] piece : pieces) {
      int length = Math.min(255, piece.length);
      input.write(length);
      input.write(piece, 0, length);
    }
    Files.write(Files.createTempFile(folder.resolve("corpus"), "seed", ""), input.toByteArray());
  }

  private void savePackets(FecScheme scheme, boolean stream) throws IOException {
    Simulator simulator = new Simulator(1);
    List<SimEndpoint> nodes =
        List.of(new SimEndpoint(simulator), new SimEndpoint(simulator, scheme, 0));
    List<byte[]> heard = new ArrayList<>();
    simulator.dropper =
        (from, to, packet) -> packet.type == Norm.DATA && simulator.random.nextInt(4) == 0;
    simulator.tap =
        (from, packet) -> {
          if (from == nodes.get(1)) {
            heard.add(packet.buffer.array());
          }
        };
    for (int i = 0; i < 40; i++) {
      nodes.get(0).write(new byte[20]);
      if (stream) {
        nodes.get(1).write(new byte[20]);
      } else {
        nodes.get(1).sendObject(new byte[20], new byte[3]);
      }
      simulator.runFor(Duration.ofMillis(5));
    }
    for (int from = 0; from + 12 <= heard.size(); from += 12) {
      save(FuzzTarget.PACKETS, heard.subList(from, from + 12));
    }
  }

  private void saveBusTraffic() throws IOException {
    Simulator simulator = new Simulator(1);
    List<byte[]> control = new ArrayList<>();
    List<byte[]> segments = new ArrayList<>();
    simulator.tap =
        (from, packet) -> {
          byte[] payload =
              Arrays.copyOfRange(
                  packet.buffer.array(), packet.payloadAt, packet.payloadAt + packet.payloadLength);
          if (packet.isCommand(Norm.CMD_APPLICATION)) {
            control.add(payload);
          } else if (packet.type == Norm.DATA) {
            payload[7] = payload[3];
            segments.add(Arrays.copyOfRange(payload, 7, payload.length));
          }
        };
    SimNode publisher = new SimNode(simulator);
    publisher.send("a.b", 1);
    new SimNode(simulator).subscribe("a.*");
    publisher.tryCommit(List.of("a.b", "a.c"), 5);
    publisher.send("a.b", 2000, new Style(4, true, 3, 1000, 10));
    publisher.close();
    simulator.runFor(Duration.ofSeconds(1));
    save(FuzzTarget.RECORDS, segments);
    save(FuzzTarget.CONTROL, control);
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS) // Jazzer's -timeout limits each input
  void noInputCrashesOrHangsAParser() throws Exception {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (FecScheme scheme : FecScheme.values()) {
      savePackets(scheme, true);
      savePackets(scheme, false);
    }
    saveBusTraffic();

    String ending =
        Jvm.run(
            folder,
            "-Xmx256m",
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + FuzzTarget.class.getName(),
            "--instrumentation_includes=io.fjm2.**",
            "--reproducer_path=" + folder,
            "-artifact_prefix=" + Path.of("target").toAbsolutePath() + "/",
            "-seed=1",
            "-runs=" + RUNS,
            "-max_len=2000",
            "-timeout=20",
            "-rss_limit_mb=0",
            corpus.toString());
    System.out.println(ending);
    assertThat(ending).contains("Done " + RUNS + " runs");
  }
}
