package io.fjm2.norm.receiver;

/**
 * What is fixed for the life of a receiver.
 *
 * @param nodeId the NORM node id in its feedback
 * @param socketBufferBytes the memory that the kernel really grants its socket
 * @param maxObjectSize the largest data object to accept
 * @param open whether it follows any sender that it hears, or only those that invite it
 */
public record ReceiverSettings(
    int nodeId, int socketBufferBytes, int maxObjectSize, boolean open) {}
