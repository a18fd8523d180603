/** NORM reliable multicast (RFC 5740), and the topic bus that the provider uses. */
module io.fjm2.norm {
  requires transitive io.fjm2.api;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.transport;
  requires java.management;
  requires jdk.unsupported; // for Netty 4.1, which cannot ask for it
  requires org.slf4j;
  requires static io.netty.transport.classes.epoll;
  requires static io.netty.transport.unix.common;

  exports io.fjm2.norm;
  exports io.fjm2.norm.wire;
  exports io.fjm2.bus to
      io.fjm2.provider;
  exports io.fjm2.bus.inbox to
      io.fjm2.provider;
  exports io.fjm2.bus.message to
      io.fjm2.provider;
}
