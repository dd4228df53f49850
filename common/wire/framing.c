#include "common/wire/framing.h"

enum { MAX_LENGTH_BYTES = 5 };

FrameScan framing_scan(const uint8_t *data, size_t size, size_t limit, FrameSpan *span,
                       Status *status) {
  uint64_t length = 0;
  for (size_t at = 0; at < size; at++) {
    length |= (uint64_t)(data[at] & 0x7fU) << (7 * at);
    if (data[at] < 0x80) {
      if (length > limit) {
        status_fail(status, STATUS_TOO_LARGE, "", "a frame of %llu bytes is over the limit of %zu",
                    (unsigned long long)length, limit);
        return FRAME_BAD;
      }
      *span = (FrameSpan){at + 1, length};
      return size - span->start >= length ? FRAME_WHOLE : FRAME_PARTIAL;
    }
    if (at + 1 == MAX_LENGTH_BYTES) {
      status_fail(status, STATUS_MALFORMED, "", "a frame's length runs past %d bytes",
                  MAX_LENGTH_BYTES);
      return FRAME_BAD;
    }
  }
  return FRAME_PARTIAL;
}
