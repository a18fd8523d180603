package io.fjm2.race.openmq;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Hosts;
import io.fjm2.race.jms.JmsClient;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * OpenMQ over TCP. Its options are its connection factory's properties. Its jars come out of its
 * distribution's archive, after this is compiled: hence the reflection.
 */
public final class OpenMqContender implements Contender {
  @Override
  public void startBroker(Case race, Map<String, String> options)
      throws ReflectiveOperationException, URISyntaxException, IOException {
    Class<?> broker = Class.forName("com.sun.messaging.jmq.jmsserver.Broker");
    Path jar = Path.of(broker.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path home = jar.resolveSibling("..").normalize();
    System.setProperty("imq.home", home.toString());
    System.setProperty("imq.libhome", home.resolve("lib").toString());
    System.setProperty("imq.etchome", home.resolve("etc").toString());
    System.setProperty("imq.varhome", Contender.dataFolder().toString());
    Files.createDirectories(Contender.dataFolder().resolve("instances"));
    String[] arguments = {
      "-Dimq.hostname=" + Hosts.broker(),
      "-Dimq.jmx.enabled=false",
      "-Dimq.autocreate.destination.limitBehavior=FLOW_CONTROL",
      "-Dimq.autocreate.destination.maxTotalMsgBytes=" + Contender.brokerBacklogBytes(race)
    };
    broker.getMethod("main", String[].class).invoke(null, (Object) arguments);
  }

  @Override
  public Client connect(Case race, Map<String, String> options)
      throws ReflectiveOperationException, JMSException {
    Map<String, String> properties = new LinkedHashMap<>(options);
    properties.put("imqAddressList", "mq://" + Hosts.broker() + ":7676");
    Class<?> type = Class.forName("com.sun.messaging.ConnectionFactory");
    Object factory = type.getConstructor().newInstance();
    Method setter = type.getMethod("setProperty", String.class, String.class);
    for (Map.Entry<String, String> property : properties.entrySet()) {
      setter.invoke(factory, property.getKey(), property.getValue());
    }
    return new JmsClient((ConnectionFactory) factory, race);
  }
}
