package io.fjm2.race.joram;

import fr.dyade.aaa.agent.AgentServer;
import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Hosts;
import io.fjm2.race.javax.jms.JmsClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.jms.JMSException;
import org.objectweb.joram.client.jms.ConnectionFactory;
import org.objectweb.joram.client.jms.admin.AdminModule;
import org.objectweb.joram.client.jms.admin.User;
import org.objectweb.joram.client.jms.tcp.TcpConnectionFactory;

/**
 * JORAM over TCP. Its broker never holds a producer back, so sends wait for it, unless the option
 * asyncSend is true.
 */
public final class JoramContender implements Contender {
  private static final int PORT = 16010;

  @Override
  public void startBroker(Case race, Map<String, String> options) throws Exception {
    Path folder = Files.createDirectories(Contender.dataFolder());
    String servers =
        """
        <config>
          <property name="Transaction" value="fr.dyade.aaa.util.NullTransaction"/>
          <server id="0" name="race" hostname="%s">
            <service class="org.objectweb.joram.mom.proxies.ConnectionManager" args="root root"/>
            <service class="org.objectweb.joram.mom.proxies.tcp.TcpProxyService" args="%d"/>
          </server>
        </config>
        """
            .formatted(Hosts.broker(), PORT);
    Files.writeString(folder.resolve(AgentServer.DEFAULT_CFG_FILE), servers);
    System.setProperty(AgentServer.CFG_DIR_PROPERTY, folder.toString());
    AgentServer.init((short) 0, folder.resolve("server").toString(), null);
    AgentServer.start();
    javax.jms.ConnectionFactory factory = TcpConnectionFactory.create(Hosts.broker(), PORT);
    AdminModule.connect(factory, "root", "root");
    User.create("anonymous", "anonymous");
    AdminModule.disconnect();
  }

  @Override
  public Client connect(Case race, Map<String, String> options) throws JMSException {
    ConnectionFactory factory = TcpConnectionFactory.create(Hosts.broker(), PORT);
    factory.getParameters().asyncSend = Boolean.parseBoolean(options.get("asyncSend"));
    factory.getParameters().topicAckBufferMax = 100;
    return new JmsClient(factory, race);
  }
}
