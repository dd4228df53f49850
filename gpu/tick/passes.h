// Records one submission: every pass and barrier of a tick.
#ifndef JOUNCE_GPU_TICK_PASSES_H
#define JOUNCE_GPU_TICK_PASSES_H

#include "gpu/tick/encoder.h"

// Empties every slot. For the first submission.
void passes_record_clear(const Encoder *encoder);

// Marks the mirrored tables as uploaded.
void passes_mark_uploaded(const Encoder *encoder);

// Also calls passes_mark_uploaded. What it records must depend only on what a CommandCacheEntry
// compares; see gpu/tick/command_cache.h.
void passes_record(Encoder *encoder, const GpuWork *work);

// Lists the contact cache's valid entries, and counts them in the host's counters.
void passes_record_cache_export(const Encoder *encoder);
// Empties the cache, and inserts `count` entries from the exported list, or from `restored` unless
// that is NULL.
void passes_record_cache_import(const Encoder *encoder, uint32_t count, const Buffer *restored);

#endif
