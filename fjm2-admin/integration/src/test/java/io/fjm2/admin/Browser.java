package io.fjm2.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium. A test that asks for one is skipped where it is not on the PATH. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final ChromeDriver driver;

  Browser(Path folder) {
    ChromeOptions options = new ChromeOptions().setBinary(find("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-features=MediaRouter",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Admin.HOST,
        "--user-data-dir=" + folder.resolve("chromium"));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    // Naming the driver keeps Selenium from downloading one.
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(find("chromedriver")).build(),
            options);
    resize(1400, 1000);
  }

  private static File find(String program) {
    Optional<File> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .map(folder -> new File(folder, program))
            .filter(File::canExecute)
            .findFirst();
    assumeTrue(found.isPresent(), "needs " + program + " on the PATH");
    return found.orElseThrow();
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void setScheme(String scheme) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  void open(Admin admin) {
    driver.get(admin.uri().toString());
  }

  void signIn(String password) {
    retry(() -> driver.findElement(By.id("password")).sendKeys(password, Keys.ENTER));
  }

  void click(String selector) {
    retry(() -> {
      WebElement element = driver.findElement(By.cssSelector(selector));
      // The driver would scroll it to an edge, where a table's heading can cover it.
      run("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", element);
      element.click();
    });
  }

  /** Presses a daemon's button, and agrees if asked. */
  void order(String id, String order) {
    click("[data-site='%s'][data-order=%s]".formatted(id, order));
    if (!order.equals("resume")) {
      click("#confirm-yes");
    }
  }

  /** Waits until an element shows all of these texts. */
  void awaitText(String selector, String... texts) {
    retry(() -> assertThat(driver.findElement(By.cssSelector(selector)).getText()).contains(texts));
  }

  void awaitCount(String selector, int count) {
    retry(() ->
        assertThat(run("return document.querySelectorAll(arguments[0]).length", selector))
            .as(selector)
            .isEqualTo((long) count));
  }

  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** Returns what scripts have thrown, and what the page's policy has blocked. */
  List<String> errors() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("Failed to load resource"))
        .toList();
  }

  /** Saves the top of the page in target/screenshots. */
  void photograph(String name) throws IOException {
    run("scrollTo(0, 0)");
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  private static void retry(Runnable step) {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
