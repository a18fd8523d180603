package io.fjm2.cli;

import picocli.CommandLine.Command;

/** Shows the nodes of a domain. */
@Command(name = "top", description = "Shows the nodes of a domain.")
final class Top {}
