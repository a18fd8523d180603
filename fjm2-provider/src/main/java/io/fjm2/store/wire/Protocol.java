package io.fjm2.store.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.bus.inbox.Router;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.MalformedException;

/** The topics and type codes of a link between a connection and the store. See docs/store.md. */
public final class Protocol {
  static final int VERSION = 1;

  /** Where clients say hello. Only a running store subscribes to it. */
  public static final String HELLO_TOPIC = Router.LINK_PREFIX + "store";

  /** How often each end shows that it is alive. */
  public static final long BEAT_NS = MILLISECONDS.toNanos(500);

  // Requests that are numbered, and sent again until the store confirms them.
  public static final int COMMIT = 1;
  public static final int PURGE = 2;
  public static final int DELETE = 3;

  // Requests that have an answer.
  public static final int OPEN = 4;
  public static final int BROWSE = 5;
  public static final int LIST = 6;
  public static final int PING = 7;

  // Requests that have none.
  public static final int CREDIT = 8;
  public static final int RESET = 9;
  public static final int HEARD = 10;
  public static final int BYE = 11;

  /** A flag of COMMIT: refuse it unless its consumers still hold all that it acknowledges. */
  public static final int ATOMIC = 1;

  /** A flag of COMMIT: nobody waits for it, so it may wait for a later write. */
  public static final int LAZY = 2;

  /** A flag of COMMIT: it only moves a message, so the quota does not apply. */
  public static final int MOVE = 4;

  /** A flag of RESET: the consumer is closed. */
  public static final int CLOSED = 1;

  /** A flag of RESET: its keys go back too, counted as delivered, rather than stay. */
  public static final int FAILED = 2;

  // What the store sends.
  public static final int CONFIRM = 1;
  public static final int ANSWER = 2;
  public static final int DELIVER = 3;
  public static final int STOPPING = 4;

  private Protocol() {}

  /** Reads the name of a topic, queue, subscription or client, none of which is long. */
  static String readName(ByteReader in) {
    String name = in.readText();
    if (name.length() > TopicNames.MAX_BYTES) {
      throw new MalformedException("a name is too long");
    }
    return name;
  }

  /** Each run of a store has its own topic, so that a dead one holds up nothing. */
  public static String storeTopic(long run) {
    return Router.LINK_PREFIX + "s." + Long.toHexString(run);
  }

  public static String clientTopic(long link) {
    return Router.LINK_PREFIX + "c." + Long.toHexString(link);
  }
}
