package io.fjm2.admin;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The whole application. It holds no thread and no socket, so an undeploy leaves nothing. */
public final class AdminServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'",
          "X-Content-Type-Options",
          "nosniff",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private transient @Nullable Routes routes;
  private String problem = "";

  /** Bad settings do not fail the deployment, which would leave the operator a bare 404. */
  @Override
  public void init() {
    try {
      routes = new Routes(Settings.read(getServletContext()::getInitParameter, System::getenv));
    } catch (IOException e) {
      problem = "The FJM2 admin refuses every request. " + e.getMessage() + "\n\n" + Settings.HELP;
      System.getLogger("io.fjm2.admin").log(Level.ERROR, problem);
    }
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    HEADERS.forEach(response::setHeader);
    Call call = new Call(request, response);
    if (routes == null) {
      call.sendText(HttpServletResponse.SC_SERVICE_UNAVAILABLE, problem);
    } else if (call.path().isEmpty()) {
      // The console's links are relative, and need the slash.
      response.sendRedirect(getServletContext().getContextPath() + "/");
    } else {
      routes.serve(call);
    }
  }
}
