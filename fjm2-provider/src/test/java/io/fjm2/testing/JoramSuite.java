package io.fjm2.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.Bus;
import io.fjm2.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.jtests.jms.admin.Admin;

/**
 * Runs JORAM's conformance tests against whichever build of the provider is on the class path. It
 * names no JMS type, and finds everything in JNDI.
 */
public abstract class JoramSuite {
  private static final List<String> CLASSES =
      List.of(
          "connection.ConnectionTest",
          "connection.TopicConnectionTest",
          "message.MessageBodyTest",
          "message.MessageDefaultTest",
          "message.MessageTypeTest",
          "message.headers.MessageHeaderTest",
          "message.properties.JMSXPropertyTest",
          "message.properties.MessagePropertyConversionTest",
          "message.properties.MessagePropertyTest",
          "queue.QueueBrowserTest",
          "queue.TemporaryQueueTest",
          "selector.SelectorSyntaxTest",
          "selector.SelectorTest",
          "session.QueueSessionTest",
          "session.SessionTest",
          "session.TopicSessionTest",
          "session.UnifiedSessionTest",
          "topic.TemporaryTopicTest");
  private static final String URL = Urls.localhost() + "?durable=true";
  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static Store store;

  @BeforeAll
  static void startStore(@TempDir Path folder) throws IOException {
    System.setProperty("joram.jms.test.file", "io/fjm2/testing/joram.properties");
    store = Store.start(Fjm2Url.parse(Urls.onAnotherNode(URL)), folder);
  }

  @AfterAll
  static void stopStore() {
    store.close();
    Bus.closeIdleNodes();
  }

  @TestFactory
  Stream<DynamicTest> conforms() throws ClassNotFoundException {
    List<TestCase> tests = new ArrayList<>();
    for (String name : CLASSES) {
      TestSuite suite = new TestSuite(Class.forName("org.objectweb.jtests.jms.conform." + name));
      Collections.list(suite.tests()).forEach(test -> tests.add((TestCase) test));
    }
    assertThat(tests).hasSize(196);
    return tests.stream().map(test -> dynamicTest(test.toString(), test::runBare));
  }

  /** Gives each test destinations of its own, so that none has to be deleted. */
  public static final class Provider implements Admin {
    private final Hashtable<String, String> environment = new Hashtable<>();

    @Override
    public String getName() {
      return "FJM2";
    }

    @Override
    public Context createContext() throws NamingException {
      environment.put(Context.INITIAL_CONTEXT_FACTORY, "io.fjm2.jndi.Fjm2InitialContextFactory");
      return new InitialContext(environment);
    }

    @Override
    public void createConnectionFactory(String name) {
      environment.put("connectionFactory." + name, URL);
    }

    @Override
    public void createQueueConnectionFactory(String name) {
      createConnectionFactory(name);
    }

    @Override
    public void createTopicConnectionFactory(String name) {
      createConnectionFactory(name);
    }

    @Override
    public void createQueue(String name) {
      environment.put("queue." + name, name + NUMBERS.incrementAndGet());
    }

    @Override
    public void createTopic(String name) {
      environment.put("topic." + name, name + NUMBERS.incrementAndGet());
    }

    @Override
    public void deleteQueue(String name) {}

    @Override
    public void deleteTopic(String name) {}

    @Override
    public void deleteConnectionFactory(String name) {}

    @Override
    public void deleteQueueConnectionFactory(String name) {}

    @Override
    public void deleteTopicConnectionFactory(String name) {}

    @Override
    public void startServer() {}

    @Override
    public void stopServer() {}

    @Override
    public void start() {}

    @Override
    public void stop() {}
  }
}
