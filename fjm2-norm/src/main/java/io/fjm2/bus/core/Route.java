package io.fjm2.bus.core;

import io.fjm2.bus.inbox.LocalInterest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one topic's messages on one lane go, as of one version of the node's tables.
 *
 * @param version see {@link NodeContext#routesVersion}
 * @param topic the topic
 * @param audience the other nodes that want it
 * @param local this node's interests in it
 * @param hold what a send must wait for at another node, if anything
 */
record Route(
    long version,
    TopicState topic,
    Audience audience,
    List<LocalInterest> local,
    @Nullable String hold) {}
