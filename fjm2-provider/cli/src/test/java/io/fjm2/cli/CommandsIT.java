package io.fjm2.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import jakarta.jms.JMSContext;
import jakarta.jms.StreamMessage;
import jakarta.jms.Topic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the packaged jar, as its users do. */
class CommandsIT {
  private final String url = Urls.localhost();
  private final List<Child> children = new ArrayList<>();

  private Child run(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(Child.java("-jar", "target/fjm2.jar"));
    command.addAll(List.of(arguments));
    if (command.stream().noneMatch(argument -> argument.startsWith("--url"))) {
      command.add("--url=" + url);
    }
    children.add(new Child(command));
    return children.get(children.size() - 1);
  }

  @AfterEach
  void killChildren() {
    children.forEach(Child::close);
  }

  @Test
  void everyLineReachesEverySubscriber() throws Exception {
    Child exact = run("sub", "prices.usd", "--count", "100004");
    Child wildcard = run("sub", "prices.*", "--count", "100004");
    exact.awaitText("ready");
    wildcard.awaitText("ready");
    String lines =
        IntStream.range(0, 100_000).mapToObj(i -> i + "\n").collect(Collectors.joining())
            + "x".repeat(300_000)
            + "\n";

    run("pub", "prices.usd")
        .input((Character.toString(0xFEFF) + "grüße\r\n\n" + lines + "last").getBytes(UTF_8))
        .awaitSuccess();

    for (Child subscriber : List.of(exact, wildcard)) {
      assertThat(subscriber.awaitSuccess().out().equals("grüße\n\n" + lines + "last\n")).isTrue();
    }
  }

  @Test
  void subSelectsOnWhatPubSetsAndPrintsJson() throws Exception {
    Child sub =
        run("sub", "t", "--count=1", "--json", "--selector", "region = 'eu' AND price > 10")
            .awaitText("ready");

    run("pub", "t", "-p", "region=eu", "-p", "price:int=5")
        .input("cheap\n".getBytes(UTF_8))
        .awaitSuccess();
    run("pub", "t", "-p", "region=eu", "-p", "price:double=10.5", "--priority=7", "--ttl=60000")
        .input("\"dear\"\n".getBytes(UTF_8))
        .awaitSuccess();

    assertThat(sub.awaitSuccess().out())
        .hasLineCount(1)
        .contains(
            "\"destination\":\"t\"",
            "\"priority\":7",
            "\"region\":\"eu\",\"price\":10.5",
            "\"body\":\"\\\"dear\\\"\"")
        .doesNotContain("\"expiration\":0");
  }

  @Test
  void subPrintsEveryKindOfBody() throws Exception {
    Child sub = run("sub", "t", "--count=5").awaitText("ready");

    try (Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(url);
        JMSContext context = factory.createContext()) {
      Topic topic = context.createTopic("t");
      StreamMessage stream = context.createStreamMessage();
      stream.writeChar('c');
      stream.writeBytes(new byte[] {1, 2, 3});
      context
          .createProducer()
          .send(topic, "raw".getBytes(UTF_8))
          .send(topic, Map.<String, Object>of("n", 1))
          .send(topic, stream)
          .send(topic, UUID.randomUUID())
          .send(topic, "end");
    }

    assertThat(sub.awaitSuccess().out()).isEqualTo("raw\n{\"n\":1}\n[\"c\",\"AQID\"]\n\nend\n");
  }

  @Test
  void pubStopsAtBadBytesHavingSentTheLinesBefore() throws Exception {
    Child sub = run("sub", "t", "--count=1").awaitText("ready");

    Child pub = run("pub", "t").input(new byte[] {'o', 'k', '\n', (byte) 0xff, '\n'});

    assertThat(pub.awaitExit()).isOne();
    assertThat(pub.err()).contains("Line 2 is not UTF-8");
    assertThat(sub.awaitSuccess().out()).isEqualTo("ok\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | sub t --url=fjm2://vm?tll=1 | nearest valid name is ttl
          1 | sub t --selector=a== --url=fjm2://vm | position 3
          1 | pub queue:orders --url=fjm2://vm | need a store
          1 | pub t --url=fjm2://vm?maxMessageSize=1KiB | Line 1 is over 1024 bytes
          2 | sub t --count=-1 | 0 or more
          2 | pub t -p n:int=x | not of type int
          """)
  void aMistakeIsExplainedWithoutAStackTrace(int code, String arguments, String explanation)
      throws Exception {
    Child child = run(arguments.split(" ", -1)).input(new byte[2000]);

    assertThat(child.awaitExit()).isEqualTo(code);
    assertThat(child.err()).contains(explanation).doesNotContain("\tat ");
  }

  @Test
  void theDemoShowsRateLatencyAndRepairs() throws Exception {
    assertThat(run("demo", "--seconds=1").awaitSuccess().out())
        .contains("messages/s", "once and in order", "median", "repairs");
  }

  @Test
  void subcommandsGiveTheVersionToo() throws Exception {
    assertThat(run("pub", "--version").awaitSuccess().out()).matches("fjm2 \\d\\S+\\R");
  }
}
