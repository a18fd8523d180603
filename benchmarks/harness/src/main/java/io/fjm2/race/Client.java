package io.fjm2.race;

/** One process's connection to a contender. It lasts as long as the process. */
public interface Client {
  int DEFAULT_PRIORITY = 4;

  /** Bytes in a body on {@link Topic#URGENT}; on other topics the case gives the size. */
  int URGENT_SIZE = 100;

  /** Takes one body at a time from each publisher. The array is lent for the call. */
  interface Receiver {
    void receive(byte[] body, int offset, int length);
  }

  /** Sends for one thread at a time. */
  interface Sender {
    /** Blocks while the system pushes back. The caller reuses the array. */
    void send(byte[] body) throws Exception;

    /** Completes what is open after the last send. */
    default void finish() throws Exception {}
  }

  /** Priority and time-to-live (0 for none) are JMS's, and only JMS providers are given others. */
  Sender sender(Topic topic, int priority, long timeToLiveMs) throws Exception;

  void subscribe(Topic topic, Receiver receiver) throws Exception;

  /** Opens and starts one more connection. Only JMS providers are asked to. */
  default AutoCloseable connectAgain() throws Exception {
    throw new UnsupportedOperationException("This system has one connection for each process.");
  }

  /** Adds the system's own counters. */
  default void report(Sample sample) {}
}
