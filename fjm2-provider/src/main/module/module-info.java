/** The JMS provider. */
module io.fjm2.provider {
  requires transitive io.fjm2.api;
  requires transitive jakarta.messaging;
  requires transitive java.naming;
  requires io.fjm2.norm;
  requires org.slf4j;

  exports io.fjm2;
  exports io.fjm2.jndi;
}
