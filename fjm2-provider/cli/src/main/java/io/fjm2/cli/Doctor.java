package io.fjm2.cli;

import picocli.CommandLine.Command;

/** Checks the network. */
@Command(name = "doctor", description = "Checks the network.")
final class Doctor {}
