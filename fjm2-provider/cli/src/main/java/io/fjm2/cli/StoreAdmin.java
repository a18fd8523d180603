package io.fjm2.cli;

import static java.util.Objects.requireNonNull;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.LogText;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.store.client.Link;
import io.fjm2.store.client.Request;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.QueueName;
import io.fjm2.store.wire.QueueStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.TypeConversionException;

/** The commands that ask a running store something. */
abstract class StoreAdmin implements Callable<Integer> {
  @Mixin private final UrlOption url = new UrlOption();
  @ParentCommand private @Nullable Store parent;

  abstract void run(Link link) throws BusException;

  /** Reads the URL of a domain that has a store, whether or not it says so. */
  static Fjm2Url parse(String text) throws IOException {
    try {
      return io.fjm2.store.Store.durable(Fjm2Url.parse(text));
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public final Integer call() throws IOException, BusException {
    // --url may come before the subcommand as well as after it.
    Fjm2Url domain =
        parse(url.text.equals(Fjm2Url.DEFAULT) ? requireNonNull(parent).url.text : url.text);
    Bus bus = Bus.open(domain);
    try {
      Link link = Link.open(bus, domain, "", fault -> System.err.println(fault.getMessage()));
      try {
        run(link);
      } finally {
        link.close();
      }
    } finally {
      bus.close();
    }
    return 0;
  }

  @Command(
      name = "list",
      description = "Lists the queues and subscriptions, with tabs between the columns.")
  static final class ListAll extends StoreAdmin {
    @Override
    void run(Link link) throws BusException {
      List<QueueStatus> all = link.list();
      System.out.println("NAME\tMESSAGES\tCONSUMERS\tCLIENT\tTOPIC\tSELECTOR");
      all.stream().map(ListAll::line).sorted().forEach(System.out::println);
    }

    private static String line(QueueStatus status) {
      Definition definition = status.definition();
      QueueName name = definition.name();
      return Stream.of(
              name.label(),
              status.messages(),
              status.consumers(),
              name.clientId(),
              definition.pattern(),
              definition.selector())
          .map(field -> LogText.printable(field.toString()))
          .collect(Collectors.joining("\t"));
    }
  }

  @Command(name = "purge", description = "Removes every message of a queue or subscription.")
  static final class Purge extends StoreAdmin {
    @Mixin private final Target target = new Target();

    @Override
    void run(Link link) throws BusException {
      link.execute(Request.purge(target.name()));
    }
  }

  @Command(
      name = "delete",
      description = "Removes a queue or subscription that has no consumer, with its messages.")
  static final class Delete extends StoreAdmin {
    @Mixin private final Target target = new Target();

    @Override
    void run(Link link) throws BusException {
      link.execute(Request.delete(target.name()));
    }
  }

  static final class Target {
    @Parameters(
        paramLabel = "NAME",
        converter = NameConverter.class,
        description = "As list shows it: queue:NAME, durable:NAME or shared:NAME.")
    private QueueName given = QueueName.ofQueue("");

    @Option(
        names = "--client",
        paramLabel = "ID",
        description = "A subscription's client id, if it has one.")
    private String clientId = "";

    QueueName name() {
      return new QueueName(given.kind(), clientId, given.name());
    }
  }

  static final class NameConverter implements ITypeConverter<QueueName> {
    @Override
    public QueueName convert(String text) {
      String[] parts = text.split(":", 2);
      for (QueueName.Kind kind : QueueName.Kind.values()) {
        if (parts.length == 2 && kind.name().equalsIgnoreCase(parts[0].strip())) {
          return new QueueName(kind, "", parts[1]);
        }
      }
      throw new TypeConversionException("write queue:NAME, durable:NAME or shared:NAME");
    }
  }
}
