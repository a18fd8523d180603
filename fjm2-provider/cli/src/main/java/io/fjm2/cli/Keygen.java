package io.fjm2.cli;

import io.fjm2.norm.seal.SharedKey;
import picocli.CommandLine.Command;

/** Prints a new key. */
@Command(name = "keygen", description = "Prints a new key, for fjm2d and the option keyFile.")
final class Keygen implements Runnable {
  @Override
  public void run() {
    System.out.println(SharedKey.generate());
  }
}
