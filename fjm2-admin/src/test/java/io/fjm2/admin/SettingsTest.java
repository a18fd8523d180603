package io.fjm2.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String TOKEN = "0123456789abcdef";

  @Test
  void takesParametersBeforeTheEnvironment(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("password"), "\uFEFF two words \r\n\r\n");
    Map<String, String> environment =
        Map.of(
            "FJM2_ADMIN_TOKEN",
            TOKEN,
            "FJM2_ADMIN_PASSWORD_FILE",
            file.toString(),
            "FJM2_ADMIN_LEASE_SECONDS",
            "20");
    Settings settings =
        Settings.read(Map.of("fjm2.admin.leaseSeconds", " 30 ")::get, environment::get);
    assertThat(settings.token().text()).isEqualTo(TOKEN);
    assertThat(settings.password().matches("two words")).isTrue();
    assertThat(settings.password().matches("two word")).isFalse();
    assertThat(settings.readToken()).isEmpty();
    assertThat(settings.lease()).hasSeconds(30);
  }

  @ParameterizedTest
  @CsvSource({
    "token, '', No token is set",
    "token, short, holds no token",
    "tokenFile, x, Both token and tokenFile",
    "password, ' ', No password is set",
    "password, 1234567, 8 to 256 characters",
    "password, " + TOKEN + ", must differ",
    "readToken, " + TOKEN + ", must differ",
    "readToken, short, readToken holds no token",
    "readTokenFile, missing, Cannot read the readToken file",
    "leaseSeconds, 2, from 3 to 600",
    "leaseSeconds, 10s, from 3 to 600"
  })
  void namesWhatIsWrong(String name, String value, String message) {
    Map<String, String> parameters =
        new HashMap<>(Map.of("fjm2.admin.token", TOKEN, "fjm2.admin.password", "long enough"));
    parameters.put("fjm2.admin." + name, value);
    assertThatIOException()
        .isThrownBy(() -> Settings.read(parameters::get, variable -> null))
        .withMessageContaining(message)
        .withMessageNotContaining(TOKEN);
  }
}
