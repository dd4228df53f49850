// Finds the frames in a stream of bytes: each is a varint length, then that many bytes.
#ifndef JOUNCE_COMMON_WIRE_FRAMING_H
#define JOUNCE_COMMON_WIRE_FRAMING_H

#include <stddef.h>
#include <stdint.h>

#include "common/base/status.h"

typedef enum FrameScan { FRAME_PARTIAL, FRAME_WHOLE, FRAME_BAD } FrameScan;

typedef struct FrameSpan {
  size_t start; // of the content
  size_t size;
} FrameSpan;

// Scans the first frame. A length over `limit` is refused as soon as it has been read.
FrameScan framing_scan(const uint8_t *data, size_t size, size_t limit, FrameSpan *span,
                       Status *status);

#endif
