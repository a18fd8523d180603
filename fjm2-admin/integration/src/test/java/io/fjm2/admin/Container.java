package io.fjm2.admin;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;

/** The servlet containers, inside the test's JVM. */
enum Container {
  TOMCAT {
    @Override
    Admin deploy(Path folder, List<String> settings) throws Exception {
      Tomcat tomcat = TomcatProcess.start(Admin.WAR, Admin.HOST, 0, folder, settings);
      return new Admin(
          tomcat.getConnector().getLocalPort(),
          () -> {
            tomcat.stop();
            tomcat.destroy();
          });
    }
  },
  JETTY {
    @Override
    Admin deploy(Path folder, List<String> settings) throws Exception {
      WebAppContext context = new WebAppContext(Admin.WAR.toString(), TomcatProcess.CONTEXT);
      context.setTempDirectory(folder.resolve("jetty").toFile());
      for (String setting : settings) {
        String[] pair = setting.split("=", 2);
        context.setInitParameter("fjm2.admin." + pair[0], pair[1]);
      }
      Server server = new Server(new InetSocketAddress(Admin.HOST, 0));
      server.setHandler(context);
      server.start();
      return new Admin(server.getURI().getPort(), server::stop);
    }
  };

  abstract Admin deploy(Path folder, List<String> settings) throws Exception;
}
