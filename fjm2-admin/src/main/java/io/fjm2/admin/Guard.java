package io.fjm2.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.admin.Refusal.Reason;
import jakarta.servlet.http.Cookie;
import java.net.InetAddress;
import java.util.Base64;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Decides who may do what. Each check returns if it passes, and throws if not. */
final class Guard {
  /** No form can set a header, and no other origin's script without our leave (CORS). */
  private static final String OWN_HEADER = "X-FJM2-Request";

  private static final String COOKIE = "fjm2-session";

  private final Throttle throttle = new Throttle();
  private final Sessions sessions = new Sessions();
  private final Settings settings;
  private final Secret token;
  private final LongSupplier clockMs;

  Guard(Settings settings, LongSupplier clockMs) {
    this.settings = settings;
    this.token = new Secret(settings.token().text());
    this.clockMs = clockMs;
  }

  /** Tokens are too long to guess, and a throttle would let one bad daemon lock out its site. */
  void requireDaemon(Call call) throws Refusal {
    if (call.credentials("Bearer").filter(token::matches).isEmpty()) {
      throw wrongToken(call, "The token is wrong: give the daemon a copy of the admin's token.");
    }
  }

  void requireReader(Call call) throws Refusal {
    Optional<String> shown = call.credentials("Bearer");
    if (shown.isEmpty()) {
      requireOperator(call);
    } else if (settings.readToken().filter(secret -> secret.matches(shown.get())).isEmpty()) {
      throw wrongToken(call, "The token is wrong: this path takes the admin's readToken.");
    }
  }

  private static Refusal wrongToken(Call call, String message) {
    call.response().setHeader("WWW-Authenticate", "Bearer realm=\"FJM2\"");
    return new Refusal(Reason.WRONG_TOKEN, message);
  }

  void requireOperator(Call call) throws Refusal {
    if (sessionIds(call).anyMatch(id -> sessions.isOpen(id, clockMs.getAsLong()))) {
      return;
    }
    try {
      String basic =
          call.credentials("Basic")
              .orElseThrow(() -> new Refusal(401, "This needs the operator's password."));
      checkPassword(call, passwordIn(basic));
    } catch (Refusal refusal) {
      // The console has its own form, and the browser's would cover it.
      if (call.request().getHeader(OWN_HEADER) == null) {
        call.response().setHeader("WWW-Authenticate", "Basic realm=\"FJM2\", charset=\"UTF-8\"");
      }
      throw refusal;
    }
  }

  /** RFC 7617, section 2. The user's name does not matter. */
  private static String passwordIn(String basic) throws Refusal {
    try {
      String pair = new String(Base64.getDecoder().decode(basic), UTF_8);
      return pair.substring(pair.indexOf(':') + 1);
    } catch (IllegalArgumentException e) {
      throw new Refusal(Reason.MALFORMED_REQUEST, "The Authorization header is not in Base64.");
    }
  }

  /** The browser's own verdict still holds where a container has been told to allow all origins. */
  static void requireSameOrigin(Call call) throws Refusal {
    String site = call.request().getHeader("Sec-Fetch-Site");
    if (call.request().getHeader(OWN_HEADER) == null
        || !(site == null || site.equals("same-origin"))) {
      throw new Refusal(
          Reason.CROSS_SITE_REQUEST,
          "A change must come from the console, or from a program that sends the header "
              + OWN_HEADER
              + ".");
    }
  }

  void signIn(Call call, String password) throws Refusal {
    checkPassword(call, password);
    call.response().addCookie(cookie(call, sessions.open(clockMs.getAsLong())));
  }

  void signOut(Call call) {
    sessionIds(call).forEach(sessions::close);
    Cookie expired = cookie(call, "");
    expired.setMaxAge(0);
    call.response().addCookie(expired);
  }

  /** Under one lock, so that guesses made together are counted one by one. */
  private synchronized void checkPassword(Call call, String password) throws Refusal {
    InetAddress from = call.from();
    long nowMs = clockMs.getAsLong();
    long waitSeconds = (throttle.waitMs(from, nowMs) + 999) / 1000;
    if (waitSeconds > 0) {
      call.response().setHeader("Retry-After", Long.toString(waitSeconds));
      throw new Refusal(
          Reason.THROTTLED_LOGIN, "Too many wrong passwords: try again in " + waitSeconds + " s.");
    }
    if (!settings.password().matches(password.strip())) {
      throttle.onFailure(from, nowMs);
      throw new Refusal(Reason.WRONG_PASSWORD, "The password is wrong.");
    }
  }

  private static Cookie cookie(Call call, String value) {
    Cookie cookie = new Cookie(COOKIE, value);
    // With no path it belongs to the folder that set it, whatever a proxy calls that folder.
    cookie.setHttpOnly(true);
    cookie.setSecure(call.request().isSecure());
    cookie.setAttribute("SameSite", "Strict");
    return cookie;
  }

  private static Stream<String> sessionIds(Call call) {
    return Stream.ofNullable(call.request().getCookies())
        .flatMap(Stream::of)
        .filter(cookie -> cookie.getName().equals(COOKIE))
        .map(Cookie::getValue);
  }
}
