package io.fjm2.system.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The log of one life. Each entry is one write, so that kill -9 loses none. */
final class Log {
  private static final String SUFFIX = ".events";

  private final OutputStream out;

  Log(Path folder, String life) throws IOException {
    out = new FileOutputStream(folder.resolve(life + SUFFIX).toFile(), true);
  }

  /** Returns the entries of all logs, each log's in their order. */
  static List<Entry> readAll(Path folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(SUFFIX)).sorted().toList()) {
        String life = file.getFileName().toString().replace(SUFFIX, "");
        String text = Files.readString(file);
        // A write that crosses a page can be cut short.
        text.substring(0, text.lastIndexOf('\n') + 1)
            .lines()
            .forEach(line -> entries.add(Entry.parse(life, line)));
      }
    }
    return entries;
  }

  synchronized void write(Entry.Kind kind, Object... words) {
    StringBuilder line = new StringBuilder().append(Entry.nowMs()).append(' ').append(kind);
    Stream.of(words).forEach(word -> line.append(' ').append(word));
    try {
      out.write((line.toString().replace('\n', ' ') + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
