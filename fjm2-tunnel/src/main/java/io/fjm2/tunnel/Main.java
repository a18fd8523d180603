package io.fjm2.tunnel;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/** Runs fjm2d. It exits with 0 when it is stopped, 1 on failure and 2 on bad usage. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments;
    try {
      arguments = Arguments.parse(args);
    } catch (ParameterException e) {
      exit(ExitCode.USAGE, e.getMessage() + System.lineSeparator() + "Try fjm2d --help.");
      return;
    }
    if (!CommandLine.printHelpIfRequested(arguments.parsed())) {
      run(arguments);
    }
  }

  private static void run(Arguments arguments) throws InterruptedException {
    Daemon daemon;
    try {
      daemon = new Daemon(arguments);
    } catch (IOException e) {
      exit(ExitCode.SOFTWARE, e.getMessage());
      return;
    }
    // Halting from the hook makes the exit code 0 after SIGTERM too, where the JVM's would be 143.
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(stop(daemon)), "fjm2d-stop"));
    daemon.awaitEnd();
    System.exit(ExitCode.OK);
  }

  private static int stop(Daemon daemon) {
    daemon.close();
    daemon.failure().ifPresent(cause -> System.err.println("fjm2d: " + cause));
    return daemon.failure().isPresent() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private static void exit(int code, @Nullable String why) {
    System.err.println("fjm2d: " + why);
    System.exit(code);
  }
}
