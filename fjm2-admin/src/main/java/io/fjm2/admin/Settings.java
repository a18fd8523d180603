package io.fjm2.admin;

import io.fjm2.api.admin.AdminToken;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has configured.
 *
 * @param readToken lets a monitor read everything and change nothing
 */
record Settings(AdminToken token, Secret password, Optional<Secret> readToken, Duration lease) {
  static final String HELP =
      """
      Put a token for the daemons in one file, and the operator's password in another
      (java -jar fjm2.jar keygen prints a good one each time). Then name the files in one of
      these ways, and restart:

        environment variables   FJM2_ADMIN_TOKEN_FILE   FJM2_ADMIN_PASSWORD_FILE
        system properties       fjm2.admin.tokenFile    fjm2.admin.passwordFile
        context parameters      fjm2.admin.tokenFile    fjm2.admin.passwordFile\
      """;

  private static final String PREFIX = "fjm2.admin.";
  private static final int MIN_PASSWORD_CHARS = 8;
  private static final int MAX_PASSWORD_CHARS = 256;

  /** Looks for a setting among the context's parameters, the properties, and the environment. */
  static Settings read(
      Function<String, @Nullable String> parameters, Function<String, @Nullable String> environment)
      throws IOException {
    Function<String, Optional<String>> lookUp =
        name ->
            Stream.of(
                    Optional.ofNullable(parameters.apply(PREFIX + name)),
                    Optional.ofNullable(System.getProperty(PREFIX + name)),
                    Optional.ofNullable(environment.apply(variableFor(name))))
                .flatMap(Optional::stream)
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .findFirst();
    AdminToken token = AdminToken.parse(required("token", lookUp), "The setting token");
    String password = required("password", lookUp);
    if (password.length() < MIN_PASSWORD_CHARS
        || password.length() > MAX_PASSWORD_CHARS
        || password.lines().count() > 1) {
      throw new IOException(
          "The password must be one line of %d to %d characters."
              .formatted(MIN_PASSWORD_CHARS, MAX_PASSWORD_CHARS));
    }
    Optional<String> readToken = secret("readToken", lookUp);
    if (readToken.isPresent()) {
      AdminToken.parse(readToken.get(), "The setting readToken");
    }
    if (password.equals(token.text())
        || readToken
            .filter(text -> text.equals(password) || text.equals(token.text()))
            .isPresent()) {
      throw new IOException("The tokens and the password give different rights, and must differ.");
    }
    return new Settings(token, new Secret(password), readToken.map(Secret::new), lease(lookUp));
  }

  private static String variableFor(String name) {
    return (PREFIX + name).replaceAll("\\.|(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }

  private static String required(String name, Function<String, Optional<String>> lookUp)
      throws IOException {
    return secret(name, lookUp).orElseThrow(() -> new IOException("No " + name + " is set."));
  }

  private static Optional<String> secret(String name, Function<String, Optional<String>> lookUp)
      throws IOException {
    Optional<String> text = lookUp.apply(name);
    Optional<String> file = lookUp.apply(name + "File");
    if (file.isEmpty()) {
      return text;
    }
    if (text.isPresent()) {
      throw new IOException("Both " + name + " and " + name + "File are set: remove one.");
    }
    try {
      return Optional.of(AdminToken.readSecret(Path.of(file.get()), name));
    } catch (InvalidPathException e) {
      throw new IOException("The setting " + name + "File is not a path: " + e.getReason(), e);
    }
  }

  private static Duration lease(Function<String, Optional<String>> lookUp) throws IOException {
    String text = lookUp.apply("leaseSeconds").orElse("10");
    int seconds = text.matches("[0-9]{1,3}") ? Integer.parseInt(text) : 0;
    if (seconds < 3 || seconds > 600) {
      throw new IOException("The setting leaseSeconds must be a whole number from 3 to 600.");
    }
    return Duration.ofSeconds(seconds);
  }
}
