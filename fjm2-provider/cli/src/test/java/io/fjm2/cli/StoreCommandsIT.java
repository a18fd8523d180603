package io.fjm2.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the store and its commands from the packaged jar. */
class StoreCommandsIT {
  @TempDir Path folder;
  private final String domain = Urls.localhost();
  private final List<Child> children = new ArrayList<>();

  private Child run(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(Child.java("-jar", "target/fjm2.jar"));
    command.addAll(List.of(arguments));
    command.add("--url=" + domain + (arguments[0].equals("store") ? "" : "?durable=true"));
    children.add(new Child(command));
    return children.get(children.size() - 1);
  }

  private Child startStore() throws IOException {
    return run("store", folder.toString()).awaitText("ready");
  }

  @AfterEach
  void killChildren() throws InterruptedException {
    for (Child child : children) {
      child.kill();
    }
  }

  @Test
  void queuesAndDurableSubscriptionsOutliveAKilledStore() throws Exception {
    Child store = startStore();
    run("sub", "prices.*", "--durable=audit", "--count=0").awaitSuccess();
    String lines = IntStream.range(0, 5000).mapToObj(i -> i + "\n").collect(Collectors.joining());
    run("pub", "queue:orders", "--persistent")
        .input(("first\n" + lines).getBytes(UTF_8))
        .awaitSuccess();
    run("pub", "prices.usd").input("42\n".getBytes(UTF_8)).awaitSuccess();

    store.kill();
    startStore();

    assertThat(run("sub", "queue:orders", "--count=1").awaitSuccess().out()).isEqualTo("first\n");
    assertThat(run("store", "list").awaitSuccess().out().lines())
        .containsExactly(
            "NAME\tMESSAGES\tCONSUMERS\tCLIENT\tTOPIC\tSELECTOR",
            "durable:audit\t1\t0\t\tprices.*\t",
            "queue:orders\t5000\t0\t\t\t");
    assertThat(run("sub", "queue:orders", "--count=5000").awaitSuccess().out().equals(lines))
        .isTrue();
    assertThat(run("sub", "prices.*", "--durable=audit", "--count=1").awaitSuccess().out())
        .isEqualTo("42\n");
  }

  @Test
  void theOperatorPurgesAndDeletesAndASecondStoreIsRefused() throws Exception {
    Child store = startStore();
    try (Fjm2ConnectionFactory factory =
            new Fjm2ConnectionFactory(domain + "?durable=true&clientId=c");
        JMSContext context = factory.createContext()) {
      context.createDurableConsumer(context.createTopic("t"), "s");
      context.createProducer().send(context.createQueue("q"), "a");
    }

    run("store", "purge", "queue:q").awaitSuccess();
    run("store", "delete", "durable:s", "--client=c").awaitSuccess();

    assertThat(run("store", "list").awaitSuccess().out().lines().skip(1))
        .containsExactly("queue:q\t0\t0\t\t\t");
    assertFails(run("store", "delete", "queue:nothing"), "no such queue");
    assertFails(run("store", folder.toString()), "in use by the store " + store.pid() + "@");
    assertFails(
        run("store", folder.resolve("other").toString()), "in use by node " + store.pid() + "@");
  }

  private static void assertFails(Child child, String explanation) throws InterruptedException {
    assertThat(child.awaitExit()).isOne();
    assertThat(child.err()).contains(explanation).doesNotContain("\tat ");
  }
}
