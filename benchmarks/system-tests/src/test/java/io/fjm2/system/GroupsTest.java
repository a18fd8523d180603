package io.fjm2.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupsTest {
  private static final String URL = Lan.URL + "?groups=8";
  private static final int TOPICS = 1000;
  private static final int EACH = 10;

  /** Subscribes to every topic by name, within the kernel's default limit of 20 groups. */
  public static void main(String[] args) {
    try (JMSContext context = new Fjm2ConnectionFactory(URL).createContext()) {
      var consumers =
          IntStream.range(0, TOPICS)
              .mapToObj(i -> context.createConsumer(context.createTopic("t." + i)))
              .toList();
      System.out.println("ready");
      for (JMSConsumer consumer : consumers) {
        IntStream.range(0, EACH).forEach(unused -> consumer.receive());
      }
    }
  }

  @Test
  void thousandTopicsWorkAndHostTakesInOnlyItsShare() throws Exception {
    try (Site site = new Site(3)) {
      Child one = site.start("h2", Load.class, "sub", URL, "t." + (TOPICS - 1), EACH, 1000);
      Child all = site.start("h3", GroupsTest.class);
      one.awaitText("ready");
      all.awaitText("ready");
      String topics =
          IntStream.range(0, TOPICS).mapToObj(i -> "t." + i).collect(Collectors.joining(","));
      site.start("h1", Load.class, "pub", URL, topics, EACH, 1000)
          .input(new byte[0])
          .awaitSuccess();
      one.awaitSuccess();
      all.awaitSuccess();

      long everything = site.counter("h3", "IpExtInMcastOctets");
      assertThat(everything).isGreaterThan(1000L * TOPICS * EACH);
      assertThat(site.counter("h2", "IpExtInMcastOctets"))
          .as("its own group and group 0")
          .isLessThan(everything / 3);
    }
  }
}
