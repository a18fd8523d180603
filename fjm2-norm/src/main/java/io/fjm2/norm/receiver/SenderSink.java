package io.fjm2.norm.receiver;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Takes what one sender sends, in order. */
public interface SenderSink {
  /**
   * Takes the next bytes of the stream, which are valid only during the call.
   *
   * @param messageStart the index in {@code data} of the first message to start here, or -1
   */
  void onStreamData(byte[] data, int offset, int length, int messageStart);

  /** The next bytes of the stream will not follow on from the last. */
  void onStreamBreak();

  default void onStreamEnd() {}

  /** Takes a whole data object. Objects may complete out of order. */
  default void onObject(byte[] data, byte @Nullable [] info) {}

  /** So many data objects were too large, or can no longer be repaired. */
  default void onObjectsLost(int count) {}

  /**
   * The sender ended, restarted or fell silent; {@code complete} if nothing is known to be missing.
   */
  default void onGone(boolean complete) {}

  /** While this is false the sender gets no feedback, and so stops within one window. */
  default boolean mayAnswer() {
    return true;
  }

  /** Asked for each data packet, which is dropped if it is false, to be requested again. */
  default boolean hasRoom() {
    return true;
  }

  /** Returns where unicast feedback goes, given where the sender's packets come from. */
  default InetSocketAddress feedbackAddress(InetSocketAddress source) {
    return source;
  }
}
