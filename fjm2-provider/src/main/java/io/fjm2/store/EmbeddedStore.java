package io.fjm2.store;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.LogText;
import io.fjm2.api.Options;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;

/** A connection factory's share in the store that {@code storeDir} runs in this JVM. */
public final class EmbeddedStore {
  private record Key(Path folder, Fjm2Url.Reach reach, Object group) {}

  private record Shared(Store store, Set<EmbeddedStore> users) {}

  private static final Map<Key, Shared> RUNNING = new HashMap<>();

  /** Starts the URL's store, unless it names none or that is running. */
  public void use(Fjm2Url url) throws IOException {
    String folder = url.get(Options.STORE_DIR);
    if (folder.isEmpty()) {
      return;
    }
    Key key;
    try {
      key = new Key(Path.of(folder).toAbsolutePath().normalize(), url.reach(), url.group());
    } catch (InvalidPathException e) {
      throw new IOException(
          "The option storeDir is not a path: " + LogText.printable(e.getReason()), e);
    }
    synchronized (RUNNING) {
      Shared shared = RUNNING.get(key);
      if (shared != null && !shared.store().isRunning()) {
        shared.store().close();
        shared = new Shared(Store.start(url, key.folder()), shared.users());
      } else if (shared == null) {
        shared = new Shared(Store.start(url, key.folder()), new HashSet<>());
      }
      shared.users().add(this);
      RUNNING.put(key, shared);
    }
  }

  /** Gives up the share. A store stops when its last user does. */
  public void release() {
    synchronized (RUNNING) {
      for (Iterator<Shared> all = RUNNING.values().iterator(); all.hasNext(); ) {
        Shared shared = all.next();
        if (shared.users().remove(this) && shared.users().isEmpty()) {
          all.remove();
          shared.store().close();
        }
      }
    }
  }
}
