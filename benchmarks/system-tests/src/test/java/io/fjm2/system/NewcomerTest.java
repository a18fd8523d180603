package io.fjm2.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The README's snippets, as programs that have only the jars that it names. */
class NewcomerTest {
  private static final Path ROOT = Path.of(System.getProperty("fjm2.root"));
  private static final String LIBRARY =
      "(fjm2-(api|norm|provider)|jakarta.jms-api|slf4j-(api|simple)"
          + "|netty-(transport|buffer|common|resolver))-[0-9][^-]*(-SNAPSHOT)?\\.jar";

  @TempDir Path folder;

  /** On loopback, so that it runs anywhere. */
  private static String snippet(String language) throws IOException {
    Matcher block =
        Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(ROOT.resolve("README.md")));
    assertThat(block.find()).isTrue();
    return block.group(1).replace("fjm2://239.255.70.2", Urls.localhost());
  }

  private static String jars() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> Path.of(entry).getFileName().toString().matches(LIBRARY))
        .collect(joining(File.pathSeparator));
  }

  private Child compileAndRun(String statements, boolean modular) throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Main.java"),
            """
            package app;
            import io.fjm2.*;
            import jakarta.jms.*;
            public class Main { public static void main(String[] args) throws Exception { %s } }
            """
                .formatted(statements));
    Path descriptor =
        Files.writeString(
            folder.resolve("module-info.java"), "module app { requires io.fjm2.provider; }");
    String path = modular ? "--module-path" : "--class-path";
    String[] options =
        Stream.of(path, jars(), "-d", folder, source, modular ? descriptor : source)
            .map(Object::toString)
            .toArray(String[]::new);
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options)).isZero();
    String all = folder + File.pathSeparator + jars();
    List<String> command =
        modular ? Child.java(path, all, "-m", "app/app.Main") : Child.java(path, all, "app.Main");
    try (Child program = new Child(command)) {
      return program.awaitSuccess();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theProgramPrintsItsPrice(boolean modular) throws Exception {
    Child program = compileAndRun(snippet("java"), modular);

    assertThat(program.out().strip()).isEqualTo("42.10");
    assertThat(program.err()).as("the JVM's warnings").doesNotContain("WARNING");
  }

  @Test
  void thePropertiesGiveAFactory() throws Exception {
    Files.writeString(folder.resolve("jndi.properties"), snippet("properties"));
    String lookUp =
        "var factory = (ConnectionFactory) new javax.naming.InitialContext().lookup(\"ConnectionFactory\");";

    Child program = compileAndRun(snippet("java").replaceFirst(".*", lookUp), false);

    assertThat(program.out().strip()).isEqualTo("42.10");
  }
}
