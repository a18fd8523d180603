/*
 * A peer built on NRL's libnorm, to test against:
 *   nrl-peer send|receive stream|objects FEC_ID GROUP PORT
 * It is C, but built as C++, which normApi.h requires.
 * It exchanges the same bytes as NormPeer.java, and exits 0 once all are confirmed or checked.
 */
#include <normApi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SENDER_ID = 1, RECEIVER_ID = 2, OBJECTS = 12, STREAM_BYTES = 2000000, BUFFER = 16 << 20 };

static void require(bool ok, const char *what) {
  if (!ok) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

static char content(unsigned seed, unsigned index) {
  return (char)(((index + seed * 7919u) * 2654435761u) >> 24);
}

static unsigned object_size(unsigned number) {
  return number % 3 == 2 ? number : 200000 + 4321 * number;
}

static char *generate(unsigned seed, unsigned size) {
  char *bytes = (char *)malloc(size);
  require(bytes != NULL, "memory");
  for (unsigned i = 0; i < size; i++) {
    bytes[i] = content(seed, i);
  }
  return bytes;
}

static void send_all(NormInstanceHandle norm, NormSessionHandle session, bool stream, int fec_id) {
  NormSetGrttEstimate(session, 0.002);
  NormSetTxRate(session, 1e8);
  NormSetTxRobustFactor(session, 200);
  require(NormStartSender(session, 77, BUFFER, 1400, 32, 16, (UINT8)fec_id), "start sender");
  NormAddAckingNode(session, RECEIVER_ID);
  NormObjectHandle last = NORM_OBJECT_INVALID;
  if (stream) {
    last = NormStreamOpen(session, BUFFER, NULL, 0);
    require(NormStreamWrite(last, generate(0, STREAM_BYTES), STREAM_BYTES) == STREAM_BYTES, "write");
    NormStreamFlush(last, true, NORM_FLUSH_ACTIVE);
  }
  for (unsigned n = 0; !stream && n < OBJECTS; n++) {
    char info = (char)n;
    last = NormDataEnqueue(session, generate(n, object_size(n)), object_size(n), &info, 1);
    require(last != NORM_OBJECT_INVALID, "enqueue");
  }
  NormSetWatermark(session, last, false);
  NormEvent event;
  while (NormGetNextEvent(norm, &event, true) && event.type != NORM_TX_WATERMARK_COMPLETED) {
  }
  require(NormGetAckingStatus(session, RECEIVER_ID) == NORM_ACK_SUCCESS, "acknowledgement");
}

/* Returns how many bytes of the stream have been checked. */
static unsigned check_stream(NormObjectHandle stream, unsigned checked) {
  char bytes[8192];
  unsigned count;
  do {
    count = sizeof bytes;
    require(NormStreamRead(stream, bytes, &count), "an unbroken stream");
    for (unsigned i = 0; i < count; i++) {
      require(bytes[i] == content(0, checked++), "stream content");
    }
  } while (count > 0);
  return checked;
}

/* Returns the object's bit in the set of those received. */
static unsigned check_object(NormObjectHandle object) {
  char info;
  require(NormObjectGetInfo(object, &info, 1) == 1, "info");
  unsigned number = (unsigned)info;
  unsigned size = object_size(number);
  require(NormObjectGetSize(object) == (NormSize)size, "object size");
  require(memcmp(NormDataAccessData(object), generate(number, size), size) == 0, "object content");
  return 1u << number;
}

/* Stays until its input ends, to acknowledge what it has. */
static void receive_all(NormInstanceHandle norm, NormSessionHandle session, bool stream) {
  NormSetDefaultSyncPolicy(session, stream ? NORM_SYNC_STREAM : NORM_SYNC_ALL);
  require(NormStartReceiver(session, BUFFER), "start receiver");
  puts("ready");
  fflush(stdout);
  unsigned checked = 0;
  unsigned objects = 0;
  NormEvent event;
  bool ended = false;
  while (!ended && objects != (1u << OBJECTS) - 1) {
    require(NormGetNextEvent(norm, &event, true), "next event");
    require(event.type != NORM_RX_OBJECT_ABORTED, "no object aborted");
    if (stream && event.type == NORM_RX_OBJECT_UPDATED) {
      checked = check_stream(event.object, checked);
    } else if (event.type == NORM_RX_OBJECT_COMPLETED) {
      ended = stream;
      objects |= stream ? 0 : check_object(event.object);
    }
  }
  require(!stream || checked == STREAM_BYTES, "the whole stream");
  puts("checked");
  fflush(stdout);
  while (getchar() != EOF) {
  }
}

int main(int argc, char **argv) {
  require(argc == 6, "usage: nrl-peer send|receive stream|objects FEC_ID GROUP PORT");
  bool sending = strcmp(argv[1], "send") == 0;
  bool stream = strcmp(argv[2], "stream") == 0;
  NormInstanceHandle norm = NormCreateInstance(false);
  NormSessionHandle session =
      NormCreateSession(norm, argv[4], (UINT16)atoi(argv[5]), sending ? SENDER_ID : RECEIVER_ID);
  require(session != NORM_SESSION_INVALID, "create session");
  NormSetTTL(session, 1);
  if (sending) {
    send_all(norm, session, stream, atoi(argv[3]));
  } else {
    receive_all(norm, session, stream);
  }
  return 0;
}
