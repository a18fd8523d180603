package io.fjm2.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Runs a command. It exits with 0 on success, 1 on failure and 2 on bad usage. */
@Command(
    name = "fjm2",
    description = "JMS with no broker, over reliable multicast.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    subcommands = {
      Demo.class,
      Pub.class,
      Sub.class,
      Store.class,
      Doctor.class,
      Top.class,
      Keygen.class,
      DemoSubscriber.class
    })
public final class Main {
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"fjm2 " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  private Main() {}

  public static void main(String[] args) {
    CommandLine commands = new CommandLine(new Main());
    System.exit(
        commands.setExpandAtFiles(false).setExecutionExceptionHandler(Main::report).execute(args));
  }

  /** A failure that the user can mend is one line; a bug keeps its stack trace. */
  private static int report(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (failure instanceof RuntimeException) {
      throw failure;
    }
    command.getErr().println("fjm2 " + command.getCommandName() + ": " + failure.getMessage());
    return ExitCode.SOFTWARE;
  }
}
