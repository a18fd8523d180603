package io.fjm2.race.aeron;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.FragmentAssembler;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Faults;
import io.fjm2.race.Hosts;
import io.fjm2.race.Setting;
import io.fjm2.race.Topic;
import java.util.Map;
import java.util.function.Supplier;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.YieldingIdleStrategy;

/**
 * Aeron over multicast. Its options are its system properties, less the leading "aeron.", and
 * {@code idle=default}, with which its threads back off and sleep where they would yield.
 */
public final class AeronContender implements Contender {
  private static final int STREAM = 1;
  private static final int FRAGMENTS_A_POLL = 256;

  @Override
  public Client connect(Case race, Map<String, String> options) {
    options.forEach((name, value) -> System.setProperty("aeron." + name, value));
    Supplier<IdleStrategy> idle =
        "default".equals(options.get("idle"))
            ? BackoffIdleStrategy::new
            : YieldingIdleStrategy::new;
    MediaDriver driver =
        MediaDriver.launchEmbedded(
            new MediaDriver.Context()
                .threadingMode(ThreadingMode.SHARED)
                .sharedIdleStrategy(idle.get())
                .mtuLength(1472)
                .socketSndbufLength(4 << 20)
                .socketRcvbufLength(4 << 20)
                .initialWindowLength(2 << 20));
    Aeron aeron =
        Aeron.connect(
            new Aeron.Context()
                .aeronDirectoryName(driver.aeronDirectoryName())
                .errorHandler(Faults::record));
    return new AeronClient(aeron, race, idle);
  }

  private record AeronClient(Aeron aeron, Case race, Supplier<IdleStrategy> idle)
      implements Client {
    private static String channel(Topic topic) {
      String endpoint = topic == Topic.DATA ? "239.255.71.1:17100" : "239.255.71.3:17102";
      return "aeron:udp?endpoint=" + endpoint + "|interface=" + Hosts.SUBNET;
    }

    @Override
    public Sender sender(Topic topic, int priority, long timeToLiveMs) {
      // With the group's size given, nothing is sent until every subscriber has joined.
      String flowControl = "|fc=min,g:/" + race.number(Setting.SUBSCRIBERS);
      ExclusivePublication publication =
          aeron.addExclusivePublication(channel(topic) + flowControl, STREAM);
      UnsafeBuffer buffer = new UnsafeBuffer();
      IdleStrategy whenFull = idle.get();
      return body -> {
        whenFull.reset();
        buffer.wrap(body);
        for (long result; (result = publication.offer(buffer)) < 0; ) {
          if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
            throw new IllegalStateException(Publication.errorString(result));
          }
          whenFull.idle();
        }
      };
    }

    @Override
    public void subscribe(Topic topic, Receiver receiver) {
      Subscription subscription = aeron.addSubscription(channel(topic), STREAM);
      byte[] scratch = new byte[race.number(Setting.SIZE)];
      FragmentAssembler assembler =
          new FragmentAssembler((buffer, offset, length, header) -> {
            buffer.getBytes(offset, scratch, 0, length);
            receiver.receive(scratch, 0, length);
          });
      Runnable poller =
          () -> {
            IdleStrategy whenEmpty = idle.get();
            while (!subscription.isClosed()) {
              whenEmpty.idle(subscription.poll(assembler, FRAGMENTS_A_POLL));
            }
          };
      new Thread(poller, "race-poller").start();
    }
  }
}
