package io.fjm2.admin;

import static java.util.stream.Collectors.joining;

import io.fjm2.testing.Child;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** Serves the packaged WAR in Tomcat, at http://HOST:PORT/fjm2-admin. */
public final class TomcatProcess {
  public static final String CONTEXT = "/fjm2-admin";

  private TomcatProcess() {}

  /** Takes WAR HOST PORT FOLDER [SETTING=VALUE...], and prints "serving on PORT." when ready. */
  public static void main(String[] arguments) throws IOException, LifecycleException {
    Tomcat tomcat =
        start(
            Path.of(arguments[0]),
            arguments[1],
            Integer.parseInt(arguments[2]),
            Path.of(arguments[3]),
            Stream.of(arguments).skip(4).toList());
    System.out.println("serving on " + tomcat.getConnector().getLocalPort() + ".");
    tomcat.getServer().await();
  }

  /**
   * Returns the class path, the main class and its arguments. The class path has this class and
   * Tomcat alone, so that the WAR must bring the rest.
   */
  public static List<String> program(
      Path war, String host, int port, Path folder, String... settings) {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.matches(".*(tomcat-|fjm2-admin.integration).*"))
            .collect(joining(File.pathSeparator));
    return Stream.concat(
            Stream.of(classPath, TomcatProcess.class.getName(), war, host, port, folder),
            Stream.of(settings))
        .map(String::valueOf)
        .toList();
  }

  /** Returns the command line that runs a {@link #program}. */
  public static List<String> command(List<String> program, String... jvmOptions) {
    return Stream.of(Child.java(jvmOptions), List.of("-cp"), program)
        .flatMap(List::stream)
        .toList();
  }

  static Tomcat start(Path war, String host, int port, Path folder, List<String> settings)
      throws IOException, LifecycleException {
    Files.createDirectories(folder.resolve("webapps"));
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(folder.toString());
    tomcat.setPort(port);
    tomcat.getConnector().setProperty("address", host);
    // It would ask for the JSP engine.
    tomcat.setAddDefaultWebXmlToWebapp(false);
    Context context = tomcat.addWebapp(CONTEXT, war.toAbsolutePath().toString());
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      context.addParameter("fjm2.admin." + pair[0], pair[1]);
    }
    tomcat.start();
    return tomcat;
  }
}
