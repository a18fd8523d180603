package io.fjm2.norm.domain;

/** The ways in which another node's key can differ from ours. */
public enum KeyMismatch {
  THEY_HAVE_NONE("has no key, and this node has one", "Give it the same keyFile."),
  WE_HAVE_NONE("seals its traffic with a key, and this node has none", "Set keyFile to its key."),
  DIFFERENT(
      "has a different key, or its datagrams are altered on the way",
      "Copy one keyFile to every node.");

  private final String cause;
  private final String remedy;

  KeyMismatch(String cause, String remedy) {
    this.cause = cause;
    this.remedy = remedy;
  }

  public String describe(String host) {
    return "A node at " + host + " " + cause + ", so the two cannot talk.";
  }

  public String remedy() {
    return remedy;
  }
}
