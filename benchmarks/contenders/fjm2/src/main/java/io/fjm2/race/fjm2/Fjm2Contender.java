package io.fjm2.race.fjm2;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Pairs;
import io.fjm2.race.jms.JmsClient;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Properties;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** FJM2 as an application finds it, in JNDI. Its options are those of its URL. */
public final class Fjm2Contender implements Contender {
  @Override
  public Client connect(Case race, Map<String, String> options)
      throws NamingException, JMSException {
    Properties environment = new Properties();
    environment.setProperty(
        Context.INITIAL_CONTEXT_FACTORY, "io.fjm2.jndi.Fjm2InitialContextFactory");
    environment.setProperty(
        Context.PROVIDER_URL, "fjm2://239.255.70.2:17002?" + Pairs.format(options, "&"));
    Object factory = new InitialContext(environment).lookup("ConnectionFactory");
    return new JmsClient((ConnectionFactory) factory, race);
  }
}
