package io.fjm2.bus.inbox;

import io.fjm2.api.LossListener;
import io.fjm2.bus.message.Filter;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber asks for.
 *
 * @param pattern the topics
 * @param filter chooses among their messages; null for all
 * @param name names the consumer to publishers that it holds back
 * @param maxBacklog the bytes that may wait before it counts as slow
 * @param dropWhenFull whether it then loses messages, rather than hold publishers back
 * @param losses is told of its losses, under the node's lock
 */
public record SubscriptionSettings(
    String pattern,
    @Nullable Filter filter,
    String name,
    long maxBacklog,
    boolean dropWhenFull,
    LossListener losses) {}
