package io.fjm2.norm.wire;

/** The numbers that RFC 5740 assigns, and our two private header extensions. */
public final class Norm {
  public static final int VERSION = 1;

  public static final int INFO = 1;
  public static final int DATA = 2;
  public static final int CMD = 3;
  public static final int NACK = 4;
  public static final int ACK = 5;

  public static final int CMD_FLUSH = 1;
  public static final int CMD_EOT = 2;
  public static final int CMD_SQUELCH = 3;
  public static final int CMD_CC = 4;
  public static final int CMD_APPLICATION = 7;

  public static final int ACK_CC = 1;
  public static final int ACK_FLUSH = 2;

  public static final int FLAG_REPAIR = 0x01;
  public static final int FLAG_EXPLICIT = 0x02;
  public static final int FLAG_INFO = 0x04;
  public static final int FLAG_STREAM = 0x20;

  /** Private: this DATA also stands for a FLUSH that lists every member. */
  public static final int FLAG_CONFIRM = 0x80;

  public static final int FORM_ITEMS = 1;
  public static final int FORM_RANGES = 2;
  public static final int FORM_ERASURES = 3;

  public static final int NACK_SEGMENT = 0x01;
  public static final int NACK_BLOCK = 0x02;
  public static final int NACK_INFO = 0x04;
  public static final int NACK_OBJECT = 0x08;

  public static final int CC_FLAG_START = 0x08;

  static final int EXT_CC = 3;
  static final int EXT_FTI = 64;
  static final int EXT_RATE = 128;

  /** Private: how far a receiver has got in a stream, on its NACKs and ACKs. */
  static final int EXT_PROGRESS = 112;

  /** Private: makes an application command a SQUELCH for one receiver. */
  static final int EXT_SKIP = 113;

  /** How often a command is repeated in the absence of an answer (NORM_ROBUST_FACTOR). */
  public static final int ROBUST_FACTOR = 20;

  /** Length, message start and offset: the bytes before a stream segment's data. */
  public static final int STREAM_HEADER_BYTES = 8;

  /** The most that precedes a segment's data: FEC id 129, with EXT_FTI and the stream header. */
  public static final int DATA_OVERHEAD_BYTES = 48;

  private Norm() {}
}
