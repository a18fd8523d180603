package io.fjm2.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "store",
    description =
        "Runs the store of a durable domain until it is interrupted, and writes 'ready' to standard error.",
    subcommands = {StoreAdmin.ListAll.class, StoreAdmin.Purge.class, StoreAdmin.Delete.class})
final class Store implements Callable<Integer> {
  @Mixin final UrlOption url = new UrlOption();
  @Spec private @Nullable CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The folder for its journal; made if missing.")
  private @Nullable Path folder;

  @Override
  public Integer call() throws IOException {
    if (folder == null) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), "Give a folder, or list, purge or delete.");
    }
    io.fjm2.store.Store store = io.fjm2.store.Store.start(StoreAdmin.parse(url.text), folder);
    Runtime.getRuntime().addShutdownHook(new Thread(store::close));
    System.err.println("ready");
    store.awaitEnd();
    return 0;
  }
}
