package io.fjm2.cli;

import picocli.CommandLine.Command;

/** Runs the store of a durable domain. */
@Command(name = "store", description = "Runs the store of a durable domain.")
final class Store {}
