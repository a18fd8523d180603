package io.fjm2.system.wan;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.dockerjava.api.model.ContainerNetwork;
import com.github.dockerjava.api.model.Network.Ipam;
import io.fjm2.testing.Child;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;

/** Hosts that are Docker containers, on networks with no way out. */
final class Containers implements Hosts {
  private static final String IMAGE = "eclipse-temurin:25-jre";

  private final List<Network> networks = new ArrayList<>();
  private final Map<String, GenericContainer<?>> containers = new LinkedHashMap<>();

  /** Takes the folder, beside the class path and the daemon's jar, that the hosts must see. */
  Containers(Path shared) {
    assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "needs Docker");
    Network wan = network(0);
    for (int site = 1; site <= 2; site++) {
      char letter = (char) ('a' + site - 1);
      Network lan = network(site);
      start(letter + "1", lan, "10.77." + site + ".1", shared);
      GenericContainer<?> gateway = start("g" + letter, lan, "10.77." + site + ".254", shared);
      DockerClientFactory.instance()
          .client()
          .connectToNetworkCmd()
          .withNetworkId(wan.getId())
          .withContainerId(gateway.getContainerId())
          .withContainerNetwork(
              new ContainerNetwork()
                  .withIpamConfig(new ContainerNetwork.Ipam().withIpv4Address("10.77.0." + site)))
          .exec();
    }
  }

  /** The command is a {@code java}, of which the image has its own. */
  @Override
  public Child on(String host, List<String> command) throws IOException {
    Stream<String> exec =
        Stream.of("docker", "exec", "-i", containers.get(host).getContainerId(), "java");
    return new Child(Stream.concat(exec, command.stream().skip(1)).toList());
  }

  @Override
  public void close() {
    containers.values().forEach(GenericContainer::stop);
    networks.forEach(Network::close);
  }

  private Network network(int number) {
    Ipam.Config addresses =
        new Ipam.Config()
            .withSubnet("10.77." + number + ".0/24")
            .withGateway("10.77." + number + ".253");
    networks.add(
        Network.builder()
            .createNetworkCmdModifier(
                create -> create.withInternal(true).withIpam(new Ipam().withConfig(addresses)))
            .build());
    return networks.get(networks.size() - 1);
  }

  @SuppressWarnings("deprecation") // copying every jar into four containers would be slow
  private GenericContainer<?> start(String host, Network lan, String address, Path shared) {
    GenericContainer<?> container =
        new GenericContainer<>(IMAGE)
            .withNetwork(lan)
            .withCreateContainerCmdModifier(create -> create.withIpv4Address(address))
            .withCommand("sleep", "600");
    Stream.concat(
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)),
            Stream.of(shared.toString(), Sites.DAEMON_JAR.toString()))
        .filter(path -> !path.isEmpty())
        .distinct()
        .forEach(path -> container.addFileSystemBind(path, path, BindMode.READ_ONLY));
    containers.put(host, container);
    container.start();
    return container;
  }
}
