// The bytes of a log's segment or a recording: its opening, and the length and the check around
// each record.
#ifndef JOUNCE_API_RECORD_H
#define JOUNCE_API_RECORD_H

#include <stdbool.h>

#include "base/memory.h"
#include "base/schema.h"
#include "base/status.h"
#include "gpu/gpu.h"
#include "jounce/v1/recording.pb-c.h"
#include "sim/asset.h"

// The ends of lines show a file that has been copied as text.
#define RECORDING_MAGIC "\x89JREC\r\n\x1a"
#define LOG_MAGIC "\x89JLOG\r\n\x1a"
#define RECORDING_FORMAT 1U // of both

typedef struct RecordingOpening {
  char magic[sizeof RECORDING_MAGIC - 1];
  uint32_t format;
} RecordingOpening;

// Declares `record` as a Record of one kind.
#define RECORD(record, KIND, member, content)                                                      \
  Pb(Record)(record) = PB(RECORD__INIT);                                                           \
  (record).kind_case = PB(RECORD__KIND_##KIND);                                                    \
  (record).member = (content)

// The same for a Change.
#define CHANGE(change, KIND, member, content)                                                      \
  Pb(Change)(change) = PB(CHANGE__INIT);                                                           \
  (change).kind_case = PB(CHANGE__KIND_##KIND);                                                    \
  (change).member = (content)

// Both leave the check for records_seal to fill in. The second takes a record with no kind, and a
// packed Request for it.
void record_append(Bytes *records, const Pb(Record) * record);
void record_append_request(Bytes *records, const Pb(Record) * record, const Bytes *request);

// Gives an asset's pieces to `take`, for as long as that returns true.
void record_cut_asset(const Asset *asset, bool is_terrain,
                      bool (*take)(void *user, Pb(AssetPiece) * piece), void *user);

// `*check` goes from that of the record before these to that of the last.
void records_seal(Bytes *records, uint32_t *check);

// Finds the record behind the length that `*at` points to, and moves `*at` past it. NULL if it does
// not end by `end`.
const uint8_t *record_find(const uint8_t **at, const uint8_t *end, size_t *size);
// Whether a record has the check that follows from `*check`, which then becomes its own.
bool record_is_sound(const uint8_t *record, size_t size, uint32_t *check);
// Whether some bytes finish as a recording's last record does.
bool record_is_end(const uint8_t *start, const uint8_t *end);
// Whether a `synced` record starts anywhere past `offset`, whatever lies before it. One at `offset`
// would vouch only for what is before itself.
bool record_has_sync_mark(const uint8_t *file, size_t size, size_t offset);

// The device as a header names it: in printable ASCII, whatever its driver says. The rest is zeros,
// so any thread may ask.
GpuInfo record_name_device(const Gpu *gpu);
// Gives RecordingHeader.build for this program.
bool record_name_build(char build[ASSET_ID_DIGITS + 1], Status *status);

#endif
