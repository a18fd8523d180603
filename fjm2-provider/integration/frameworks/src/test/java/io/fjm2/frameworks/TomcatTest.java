package io.fjm2.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.testing.Urls;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TomcatTest {
  private static final String CONTEXT_XML =
      """
      <Context>
        <Resource name="jms/factory" type="jakarta.jms.ConnectionFactory"
                  factory="io.fjm2.jndi.Fjm2ObjectFactory" url="%s" closeMethod="close"/>
        <Resource name="jms/prices" type="jakarta.jms.Topic"
                  factory="io.fjm2.jndi.Fjm2ObjectFactory" physicalName="prices.usd"/>
      </Context>
      """;

  /** Never closes its connection, which leaves that to the resource's closeMethod. */
  private static final class Publishing extends HttpServlet {
    private static final long serialVersionUID = 1;

    transient volatile JMSContext context;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws ServletException {
      try {
        context =
            InitialContext.<ConnectionFactory>doLookup("java:comp/env/jms/factory").createContext();
        context
            .createProducer()
            .send(
                InitialContext.<Topic>doLookup("java:comp/env/jms/prices"),
                request.getParameter("text"));
      } catch (NamingException e) {
        throw new ServletException(e);
      }
    }
  }

  @Test
  void aServletPublishesThroughResourcesThatCloseWithItsApplication(@TempDir Path home)
      throws Exception {
    String url = Urls.localhost();
    Path application = Files.createDirectories(home.resolve("app/META-INF")).getParent();
    Path contextXml =
        Files.writeString(application.resolve("META-INF/context.xml"), CONTEXT_XML.formatted(url));
    Publishing servlet = new Publishing();
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(home.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.setAddDefaultWebXmlToWebapp(false);
    tomcat.enableNaming();
    StandardContext webapp = (StandardContext) tomcat.addWebapp("", application.toString());
    webapp.setConfigFile(contextXml.toUri().toURL());
    webapp.getJarScanner().setJarScanFilter((type, name) -> false);
    Tomcat.addServlet(webapp, "publishing", servlet).addMapping("/");

    try (Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(url);
        JMSContext outside = factory.createContext()) {
      JMSConsumer consumer = outside.createConsumer(outside.createTopic("prices.usd"));
      tomcat.start();
      URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/?text=hello")
          .toURL()
          .openStream()
          .close();

      assertThat(consumer.receiveBody(String.class, 10_000)).isEqualTo("hello");
    } finally {
      tomcat.stop();
      tomcat.destroy();
    }
    assertThatThrownBy(servlet.context::createMessage)
        .isInstanceOf(IllegalStateRuntimeException.class);
  }
}
