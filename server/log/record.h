// The file format of log segments and recordings: a preamble, then records, each with a length
// prefix and a chained CRC-32.
#ifndef JOUNCE_SERVER_LOG_RECORD_H
#define JOUNCE_SERVER_LOG_RECORD_H

#include <stdbool.h>

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/wire/schema.h"
#include "gpu/gpu.h"
#include "jounce/v1/recording.pb-c.h"
#include "server/sim/assets/asset.h"

// The line endings in the magic reveal a file that was copied in text mode.
#define RECORDING_MAGIC "\x89JREC\r\n\x1a"
#define LOG_MAGIC "\x89JLOG\r\n\x1a"
#define RECORDING_FORMAT 1U // of recordings and log segments alike

typedef struct RecordFilePreamble {
  char magic[sizeof RECORDING_MAGIC - 1];
  uint32_t format;
} RecordFilePreamble;

// Declares `record` as a Record of one kind.
#define RECORD(record, KIND, member, content)                                                      \
  Pb(Record)(record) = PB(RECORD__INIT);                                                           \
  (record).kind_case = PB(RECORD__KIND_##KIND);                                                    \
  (record).member = (content)

// Declares `change` as a Change of one kind.
#define CHANGE(change, KIND, member, content)                                                      \
  Pb(Change)(change) = PB(CHANGE__INIT);                                                           \
  (change).kind_case = PB(CHANGE__KIND_##KIND);                                                    \
  (change).member = (content)

// Both leave the checksum for records_fill_checksums. record_append_request takes a record with no
// kind, and a packed Request as its content.
void record_append(Bytes *records, const Pb(Record) * record);
void record_append_request(Bytes *records, const Pb(Record) * record, const Bytes *request);

// Passes an asset to `on_piece` piece by piece, until that returns false.
void record_split_asset(const Asset *asset, bool is_terrain,
                        bool (*on_piece)(void *user, Pb(AssetPiece) * piece), void *user);

// `*checksum` is that of the preceding record on entry, and that of the last record on return.
void records_fill_checksums(Bytes *records, uint32_t *checksum);

// Returns the record whose length prefix is at `*cursor`, and advances `*cursor` past it. Returns
// NULL if the record runs past `end`.
const uint8_t *record_find(const uint8_t **cursor, const uint8_t *end, size_t *size);
// Whether a record's checksum chains from `*checksum`, which is advanced to the computed value.
bool record_verify_checksum(const uint8_t *record, size_t size, uint32_t *checksum);
// Whether the bytes end with a recording's `end` record.
bool record_is_end(const uint8_t *start, const uint8_t *end);
// Whether a `synced` record starts anywhere after `offset`, whatever lies between. One that starts
// at `offset` does not count, since it vouches only for earlier bytes.
bool record_has_sync_mark(const uint8_t *file, size_t size, size_t offset);

// Returns the device's name and driver as printable ASCII, for a header, and `is_gpu`. All other
// members are zero, so any thread may call it.
GpuInfo record_describe_device(const Gpu *gpu);
// Computes RecordingHeader.build, the hash of this executable.
bool record_hash_build(char build[ASSET_ID_DIGITS + 1], Status *status);

#endif
