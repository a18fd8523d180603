package io.fjm2.tunnel;

import io.fjm2.api.Fjm2Url;
import io.fjm2.norm.tunnel.TunnelSettings;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;

/** fjm2d's settings, from its command line and a properties file. */
@Command(
    name = "fjm2d",
    description = "Joins this LAN's FJM2 domain to those of other sites.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli sets the required ones
final class Arguments {
  @Option(
      names = "--lan",
      paramLabel = "URL",
      description = "The URL that this site's applications use. Required.")
  Fjm2Url lan;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      defaultValue = "0.0.0.0:" + TunnelSettings.DEFAULT_PORT,
      description =
          "Where other gateways reach this one, by UDP and TCP. Default: ${DEFAULT-VALUE}.")
  InetSocketAddress listen;

  @Option(
      names = "--key-file",
      paramLabel = "FILE",
      description = "Holds the key from fjm2.jar keygen, the same at every site. Required.")
  Path keyFile;

  @Option(
      names = "--peer",
      paramLabel = "HOST:PORT",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "Another site's gateway. May be repeated.")
  List<InetSocketAddress> peers = new ArrayList<>();

  @Option(
      names = "--admin",
      paramLabel = "URL",
      description = "The admin application, which tells of the other gateways.")
  @Nullable URI admin;

  @Option(
      names = "--admin-token-file",
      paramLabel = "FILE",
      description = "Holds the admin's token.")
  @Nullable Path adminTokenFile;

  @Option(
      names = "--announce-port",
      paramLabel = "PORT",
      description = "The UDP port for the admin's announcements. Default: any.")
  int announcePort;

  @Option(
      names = "--name",
      paramLabel = "TEXT",
      description = "What to call this site. Default: the host's name.")
  @Nullable String name;

  @Option(
      names = "--link-options",
      paramLabel = "QUERY",
      defaultValue = "",
      converter = LinkOptions.class,
      description =
          "For each link: maxRate, fec, mtu, receiveBuffer, repairShare and transport, as in a URL.")
  Fjm2Url linkOptions;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A properties file with any of these settings, named without --.")
  @Nullable Path config;

  private final CommandLine command = new CommandLine(this);

  static final class LinkOptions implements CommandLine.ITypeConverter<Fjm2Url> {
    @Override
    public Fjm2Url convert(String query) {
      return converted(Fjm2Url::parse, Fjm2Url.DEFAULT + "?" + query);
    }
  }

  private Arguments(List<String> words) {
    command.getCommandSpec().version("fjm2d " + Main.class.getPackage().getImplementationVersion());
    command
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setOptionsCaseInsensitive(true)
        .registerConverter(Fjm2Url.class, text -> converted(Fjm2Url::parse, text))
        .registerConverter(
            InetSocketAddress.class, text -> converted(TunnelSettings::address, text))
        .parseArgs(words.toArray(String[]::new));
  }

  /** The command line overrides the file, but their peers add up. */
  static Arguments parse(String... args) {
    Arguments given = new Arguments(List.of(args));
    if (given.parsed().isUsageHelpRequested() || given.parsed().isVersionHelpRequested()) {
      return given;
    }
    Path file = given.config;
    return (file == null
            ? given
            : new Arguments(Stream.concat(given.wordsIn(file).stream(), Stream.of(args)).toList()))
        .checked();
  }

  ParseResult parsed() {
    return command.getParseResult();
  }

  private Arguments checked() {
    require(
        parsed().hasMatchedOption("--lan"),
        "--lan is missing: give the URL that this site's applications use, such as fjm2://239.255.70.2.");
    require(
        parsed().hasMatchedOption("--key-file"),
        "--key-file is missing, and nothing crosses a WAN unsealed: make a key with java -jar fjm2.jar keygen > FILE, and copy it to every site.");
    require(
        (admin == null) == (adminTokenFile == null),
        "--admin and --admin-token-file go together: give both or neither.");
    require(
        announcePort >= 0 && announcePort <= 0xFFFF,
        "--announce-port takes a number from 0 to 65535.");
    return this;
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(command, otherwise);
    }
  }

  /** Returns a file's settings as options. Each line counts, so {@code peer} may be repeated. */
  private List<String> wordsIn(Path file) {
    List<String> words = new ArrayList<>();
    Properties lines =
        new Properties() {
          private static final long serialVersionUID = 1;

          @Override
          public synchronized @Nullable Object put(Object key, Object value) {
            if (!value.toString().isBlank()) {
              words.add("--" + key + "=" + value.toString().strip());
            }
            return null;
          }
        };
    try {
      lines.load(new StringReader(Files.readString(file).replace("\uFEFF", "")));
    } catch (IOException | IllegalArgumentException e) {
      throw new ParameterException(
          command,
          "Cannot read "
              + file
              + " ("
              + e
              + "): give a properties file in UTF-8, with / or \\\\ in its paths.",
          e);
    }
    return words;
  }

  private static <T> T converted(Function<String, T> parser, String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
