package io.fjm2.race.javax;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Hosts;
import io.fjm2.race.javax.jms.JmsClient;
import java.util.Map;
import javax.jms.JMSException;

/** FJM2 through javax.jms. Its options are those of its URL. */
public final class JavaxContender implements Contender {
  @Override
  public Client connect(Case race, Map<String, String> options) throws JMSException {
    return new JmsClient(new Fjm2ConnectionFactory(Hosts.fjm2Url(race, options)), race);
  }
}
