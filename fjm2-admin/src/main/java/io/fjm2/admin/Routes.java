package io.fjm2.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.admin.Refusal.Reason;
import io.fjm2.admin.directory.Directory;
import io.fjm2.admin.directory.Views.DaemonView;
import io.fjm2.api.admin.Exchange;
import io.fjm2.api.admin.Lease.Order;
import io.fjm2.api.admin.Refusals;
import io.fjm2.api.admin.Renewal;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every path of a configured admin. */
final class Routes {
  private static final System.Logger LOG = System.getLogger("io.fjm2.admin");
  private static final int MAX_LOGIN_BYTES = 2048;
  private static final String DAEMONS = "/api/v1/daemons";
  private static final Map<String, String> FILE_TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private interface Handler {
    void handle(Call call, MatchResult path) throws IOException, Refusal;
  }

  private record Route(Pattern path, Handler handler) {
    Route(String path, Handler handler) {
      this(Pattern.compile(path), handler);
    }
  }

  record Login(String password) {
    Login {
      Objects.requireNonNull(password);
    }
  }

  record Overview(List<DaemonView> daemons, Map<String, Long> refusals) {}

  private final Refusals<Reason> refusals =
      new Refusals<>(Reason.class, line -> LOG.log(Level.WARNING, line));
  private final Guard guard;
  private final Announcer announcer;
  private final Directory directory;
  private final List<Route> routes;

  Routes(Settings settings) {
    LongSupplier clockMs = () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    guard = new Guard(settings, clockMs);
    announcer = new Announcer(settings.token());
    directory =
        new Directory(
            settings.lease(), clockMs, announcer::send, line -> LOG.log(Level.INFO, line));
    routes =
        List.of(
            new Route(Exchange.PATH + Call.ID, this::serveDaemon),
            new Route("/api/v1/session", (call, path) -> serveSession(call)),
            new Route(DAEMONS, reading((call, path) -> serveOverview(call))),
            new Route(DAEMONS + "/" + Call.ID, reading(this::serveDaemonDetail)),
            new Route(DAEMONS + "/" + Call.ID + "/links/" + Call.ID, reading(this::serveLink)),
            new Route(DAEMONS + "/" + Call.ID + "/(pause|resume|stop)", this::serveOrder),
            new Route("/metrics", reading((call, path) -> serveMetrics(call))),
            new Route("/health", (call, path) -> serveHealth(call)),
            new Route("/", (call, path) -> serveFile(call, "index", "html")),
            new Route(
                "/([a-z]+)\\.(css|js|svg)",
                (call, path) -> serveFile(call, path.group(1), path.group(2))));
  }

  void serve(Call call) throws IOException {
    try {
      for (Route route : routes) {
        Matcher path = route.path().matcher(call.path());
        if (path.matches()) {
          route.handler().handle(call, path);
          return;
        }
      }
      throw Refusal.notFound();
    } catch (Refusal refusal) {
      String message = String.valueOf(refusal.getMessage());
      Reason reason = refusal.reason();
      if (reason != null) {
        refusals.add(reason, call.request().getRemoteAddr(), message);
      }
      call.sendText(refusal.status(), message);
    }
  }

  private Handler reading(Handler handler) {
    return (call, path) -> {
      call.allow("GET");
      guard.requireReader(call);
      handler.handle(call, path);
    };
  }

  private static long runId(MatchResult path, int group) {
    return HexFormat.fromHexDigitsToLong(path.group(group));
  }

  private static Refusal noSuchDaemon() {
    return new Refusal(404, "No daemon with this id holds a lease.");
  }

  private void serveDaemon(Call call, MatchResult path) throws IOException, Refusal {
    guard.requireDaemon(call);
    long runId = runId(path, 1);
    switch (call.allow("GET", "POST", "DELETE")) {
      case "GET" -> call.sendJson(directory.peersOf(runId).orElseThrow(Routes::noSuchDaemon));
      case "POST" -> renew(call, runId);
      default -> {
        directory.deregister(runId);
        call.response().setStatus(204);
      }
    }
  }

  private void renew(Call call, long runId) throws IOException, Refusal {
    Renewal renewal = call.read(Renewal.class, Exchange.MAX_RENEWAL_BYTES);
    if (renewal.report().runId() != runId) {
      throw new Refusal(Reason.MALFORMED_REQUEST, "The path and the report name different runs.");
    }
    String full =
        "This admin has its limit of " + Exchange.MAX_DAEMONS + " daemons: stop one of them.";
    call.sendJson(
        directory
            .renew(renewal, call.from())
            .orElseThrow(() -> new Refusal(Reason.SURPLUS_DAEMON, full)));
  }

  private void serveSession(Call call) throws IOException, Refusal {
    boolean signsIn = call.allow("POST", "DELETE").equals("POST");
    Guard.requireSameOrigin(call);
    if (signsIn) {
      guard.signIn(call, call.read(Login.class, MAX_LOGIN_BYTES).password());
    } else {
      guard.signOut(call);
    }
    call.response().setStatus(204);
  }

  private void serveOverview(Call call) throws IOException {
    call.sendJson(new Overview(directory.daemons(), refusals.counts()));
  }

  private void serveDaemonDetail(Call call, MatchResult path) throws IOException, Refusal {
    call.sendJson(directory.daemon(runId(path, 1)).orElseThrow(Routes::noSuchDaemon));
  }

  private void serveLink(Call call, MatchResult path) throws IOException, Refusal {
    call.sendJson(
        directory
            .link(runId(path, 1), runId(path, 2))
            .orElseThrow(() -> new Refusal(404, "No daemon reports such a link.")));
  }

  private void serveOrder(Call call, MatchResult path) throws Refusal {
    call.allow("POST");
    Guard.requireSameOrigin(call);
    guard.requireOperator(call);
    Order order = Order.valueOf(path.group(2).toUpperCase(Locale.ROOT));
    if (!directory.give(runId(path, 1), order, call.from().getHostAddress())) {
      throw noSuchDaemon();
    }
    call.response().setStatus(202);
  }

  private void serveMetrics(Call call) throws IOException {
    String text = Metrics.of(directory.daemons(), refusals.counts(), announcer);
    call.send(200, Metrics.CONTENT_TYPE, text.getBytes(UTF_8));
  }

  private static void serveHealth(Call call) throws IOException, Refusal {
    call.allow("GET");
    call.sendJson(Map.of("status", "UP"));
  }

  /** The console's files hold no data, so anyone may have them. */
  private static void serveFile(Call call, String name, String extension)
      throws IOException, Refusal {
    call.allow("GET");
    String file = "/WEB-INF/console/" + name + "." + extension;
    try (InputStream in = call.request().getServletContext().getResourceAsStream(file)) {
      if (in == null) {
        throw Refusal.notFound();
      }
      call.send(200, FILE_TYPES.get(extension) + "; charset=utf-8", in.readAllBytes());
    }
  }
}
