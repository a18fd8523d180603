package io.fjm2.javax;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import io.fjm2.testing.Urls;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One program, compiled once against JMS 1.1 alone and once against Jakarta Messaging. */
class BothApisTest {
  private static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator));
  private static final String JMS_11 = "geronimo-jms_1.1_spec";
  private static final String JMS_20 = "javax.jms-api";
  private static final String JAKARTA = "jakarta.jms-api";

  @TempDir Path folder;

  @Test
  void theyExchangeEveryBodyTypeBetweenHosts() throws Exception {
    try (Lan lan = new Lan(2);
        Child old = lan.on("h1", javax(Lan.URL, JMS_20));
        Child current = lan.on("h2", jakarta(Lan.URL))) {
      exchange(old, current);
    }
  }

  /** A container of the JMS 1.1 era supplies the API itself, without the types that 2.0 added. */
  @ParameterizedTest
  @ValueSource(strings = {JMS_20, JMS_11})
  void theyExchangeEveryBodyTypeOnOneHost(String apiAtRunTime) throws Exception {
    String url = Urls.localhost();
    try (Child old = new Child(javax(url, apiAtRunTime));
        Child current = new Child(jakarta(url))) {
      exchange(old, current);
    }
  }

  private static void exchange(Child old, Child current) throws Exception {
    old.awaitText("ready");
    current.awaitText("ready");
    old.tell("go");
    current.tell("go");

    assertThat(old.awaitSuccess().out().lines().skip(1)).isEqualTo(bodiesFrom("jakarta.jms"));
    assertThat(current.awaitSuccess().out().lines().skip(1)).isEqualTo(bodiesFrom("javax.jms"));
  }

  private static List<String> bodiesFrom(String sender) {
    return Stream.of("text", "bytes", "1", "2.5", "3.00", "none")
        .map(body -> sender + " " + body)
        .toList();
  }

  /** Both providers have the same class names, and this module's come first on the class path. */
  private List<String> javax(String url, String api) throws IOException {
    return program("javax.jms", JMS_11, api, CLASS_PATH.stream(), url);
  }

  private List<String> jakarta(String url) throws IOException {
    String ownClasses = Path.of("target", "classes").toAbsolutePath().toString();
    return program(
        "jakarta.jms",
        JAKARTA,
        JAKARTA,
        CLASS_PATH.stream().filter(entry -> !entry.equals(ownClasses)),
        url);
  }

  private List<String> program(
      String apiPackage, String compiledAgainst, String runsWith, Stream<String> path, String url)
      throws IOException {
    Path classes = Files.createDirectory(folder.resolve(apiPackage));
    String text = Files.readString(Path.of("src/test/resources/Exchange.java"));
    Path source =
        Files.writeString(classes.resolve("Exchange.java"), text.replace("javax.jms", apiPackage));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-cp", jar(compiledAgainst), source.toString()))
        .isZero();
    Stream<String> libraries =
        path.filter(entry -> Stream.of(JMS_11, JMS_20, JAKARTA).noneMatch(entry::contains));
    return Child.java(
        "-cp",
        Stream.concat(Stream.of(classes.toString(), jar(runsWith)), libraries)
            .collect(Collectors.joining(File.pathSeparator)),
        "-Djava.naming.factory.initial=io.fjm2.jndi.Fjm2InitialContextFactory",
        "-Djava.naming.provider.url=" + url,
        "Exchange");
  }

  private static String jar(String name) {
    return CLASS_PATH.stream().filter(entry -> entry.contains(name)).findFirst().orElseThrow();
  }
}
