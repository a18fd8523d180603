package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Topic;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.naming.Context;
import javax.naming.InitialContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A jndi.properties on the class path, as people save it. */
class JndiFileTest {
  private static final String FILE =
      """
      java.naming.provider.url = fjm2://vm:7\s\s

      java.naming.factory.initial=io.fjm2.jndi.Fjm2InitialContextFactory
      topic.NAME = NAME.eu\s

      """;

  @ParameterizedTest
  @CsvSource({
    "UTF-8, false, grüße, grüße",
    "UTF-8, true, 価格, 価格",
    "ISO-8859-1, false, grüße, grüße",
    "US-ASCII, false, \\u4fa1\\u683c, 価格"
  })
  void readsCrLfSpacesBlankLinesAndAnyLanguage(
      String charset, boolean marked, String written, String name, @TempDir Path folder)
      throws Exception {
    Files.writeString(
        folder.resolve("jndi.properties"),
        (marked ? Character.toString(0xFEFF) : "")
            + FILE.replace("NAME", written).replace("\n", "\r\n"),
        Charset.forName(charset));
    ClassLoader original = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, original)) {
      Thread.currentThread().setContextClassLoader(loader);
      Context context = new InitialContext();

      assertThat(((Fjm2ConnectionFactory) context.lookup("ConnectionFactory")).getUrl())
          .isEqualTo("fjm2://vm:7");
      assertThat(((Topic) context.lookup(name)).getTopicName()).isEqualTo(name + ".eu");
    } finally {
      Thread.currentThread().setContextClassLoader(original);
    }
  }
}
