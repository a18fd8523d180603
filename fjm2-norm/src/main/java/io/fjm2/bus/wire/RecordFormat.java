package io.fjm2.bus.wire;

/**
 * The first byte of a record. For a message, its bits say which fields follow; the others are as in
 * the message before. The first record to start in a segment depends on nothing earlier.
 */
final class RecordFormat {
  static final int TOPIC = 0x01;
  static final int ID = 0x02;
  static final int TIME = 0x04;
  static final int STYLE = 0x08;
  static final int HEAD = 0x10;
  static final int IN_COMMIT = 0x20;
  static final int ALL_CONTEXT = TOPIC | ID | TIME | STYLE;
  static final int MESSAGE_BITS = 0x3F;

  /** The rest of the segment is empty. */
  static final int PADDING = 0x80;

  static final int COMMIT_BEGIN = 0x81;
  static final int COMMIT_END = 0x82;
  static final int ADMIT = 0x83;
  static final int TALLY = 0x84;
  static final int MARK = 0x85;

  // Only gateways write these.
  static final int ORIGIN = 0x86;
  static final int PIECE = 0x87;
  static final int RELAYED_TALLY = 0x88;
  static final int DOUBT = 0x89;
  static final int UNSERVED = 0x8A;

  static final int PERSISTENT_BIT = 0x10;
  static final int MAX_VARINT_BYTES = 10;

  private RecordFormat() {}
}
