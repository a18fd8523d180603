package io.fjm2.bus.message;

/**
 * The node that published a message.
 *
 * @param id random, and new at every start
 * @param name for people: {@code pid@address#id}
 */
public record Origin(long id, String name) {}
