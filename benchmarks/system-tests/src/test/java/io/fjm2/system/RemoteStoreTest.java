package io.fjm2.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.norm.seal.SharedKey;
import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import io.fjm2.tunnel.Main;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store at one site, and its clients at another, with two gateways between them on loopback. */
class RemoteStoreTest {
  private static final int COUNT = 2000;

  @TempDir Path folder;
  private final String near = Urls.localhost() + "?durable=true";
  private final String far = Urls.localhost() + "?durable=true";

  @Test
  void aQueueAndADurableSubscriptionWorkAcrossGatewaysAndARestart() throws Exception {
    Path key = Files.writeString(folder.resolve("key"), SharedKey.generate());
    String address = freeAddress();
    try (Child first = gateway(near, key, "--listen=" + address);
        Child second = gateway(far, key, "--listen=" + freeAddress(), "--peer=" + address);
        Fjm2ConnectionFactory home =
            new Fjm2ConnectionFactory(
                Urls.onAnotherNode(near) + "&storeDir=" + folder.resolve("store"));
        Fjm2ConnectionFactory remote =
            new Fjm2ConnectionFactory(far + "&clientId=far&asyncSend=true")) {
      home.createContext();
      first.awaitText("link up");
      second.awaitText("link up");
      JMSContext client = remote.createContext();
      Queue queue = client.createQueue("orders");
      Topic topic = client.createTopic("prices.usd");
      client.createDurableConsumer(topic, "s").close();
      client.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT).send(topic, "far");
      for (int i = 0; i < COUNT; i++) {
        client.createProducer().send(queue, "order " + i);
      }
      JMSContext work = client.createContext(JMSContext.SESSION_TRANSACTED);
      JMSConsumer orders = work.createConsumer(queue);
      assertThat(orders.receiveBody(String.class, 30_000)).isEqualTo("order 0");

      home.close();
      home.createContext().createProducer().send(topic, "near");

      for (int i = 1; i < COUNT; i++) {
        assertThat(orders.receiveBody(String.class, 30_000)).isEqualTo("order " + i);
      }
      work.commit();
      assertThat(orders.receiveNoWait()).isNull();
      JMSConsumer prices = client.createDurableConsumer(topic, "s");
      assertThat(prices.receiveBody(String.class, 30_000)).isEqualTo("far");
      assertThat(prices.receiveBody(String.class, 30_000)).isEqualTo("near");
    }
  }

  private static Child gateway(String lan, Path key, String... more) throws IOException {
    List<String> command =
        new ArrayList<>(Child.java(Main.class, "--lan=" + lan, "--key-file=" + key));
    command.addAll(List.of(more));
    return new Child(command);
  }

  private static String freeAddress() throws IOException {
    try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getByName("127.0.0.1"))) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
