// The commands that passes are made of. Each dispatch_ function runs a kernel, then a barrier.
#ifndef JOUNCE_GPU_ENCODER_H
#define JOUNCE_GPU_ENCODER_H

#include "gpu/pacing.h"
#include "gpu/pipelines.h"
#include "gpu/stopwatch.h"

// Times every dispatch of a submission. The rest of each pass is a lap whose kernel is
// KERNEL_COUNT.
typedef struct Trace {
  Stopwatch watch;
  uint32_t count;
  Kernel kernels[STOPWATCH_MAX_LAPS];
} Trace;

typedef struct Encoder {
  const Channel *channel;
  Stopwatch passes;
  Trace *trace; // NULL unless a profiler exists.
  const Pipelines *pipelines;
  Store *store;
  // If set, no kernels overlap. The validation layers need this: they track buffers, not the slots
  // in them.
  bool is_serial;
  // Set only while kernels overlap: whether one of them has written the counters.
  bool *have_counted;
  Pacing pacing;
  Parameters parameters;
} Encoder;

Encoder *gpu_encoder(Gpu *gpu);
// The command buffer that gpu_encoder records into.
Channel *gpu_channel(Gpu *gpu);

// Orders the commands after the previous submission, binds the buffers and starts the timers.
void encoder_begin(const Encoder *encoder);
void encoder_end_pass(const Encoder *encoder, Pass pass);
// A full barrier. The barrier that follows a dispatch may hold back only other kernels.
void encoder_barrier(const Encoder *encoder);

// Returns an encoder whose kernels have no barriers between them, until encoder_end_overlap.
// `wrote_counters` is its storage for a flag, and must start false.
Encoder encoder_side_by_side(const Encoder *encoder, bool *wrote_counters);
void encoder_rejoin(const Encoder *overlapped);

VkBuffer encoder_buffer(const Encoder *encoder, uint32_t buffer);
void encoder_copy(const Encoder *encoder, uint32_t from, uint32_t to, VkBufferCopy region);
void encoder_zero(const Encoder *encoder, uint32_t buffer, VkDeviceSize size);

// Dispatches a workgroup for each page.
void over_pages(const Encoder *encoder, Kernel kernel, Range pages);
// Dispatches a workgroup for each page and each of `parts`. The part is the workgroup's y.
void over_page_parts(const Encoder *encoder, Kernel kernel, Range pages, uint32_t parts);
// Dispatches an invocation for each item.
void over_items(const Encoder *encoder, Kernel kernel, Range items);
// Dispatches `groups` workgroups, which share out the items.
void over_groups(const Encoder *encoder, Kernel kernel, Range items, uint32_t groups);
// Dispatches as many workgroups of LIST_GROUP as the items fill, up to MAX_GROUPS.
void over_shares(const Encoder *encoder, Kernel kernel, Range items);
// These three dispatch as many workgroups as an earlier kernel has left in the counters.
void over_counted(const Encoder *encoder, Kernel kernel, Range items, VkDeviceSize groups_offset);
void over_list(const Encoder *encoder, Kernel kernel, uint32_t list);
void over_pool(const Encoder *encoder, Kernel kernel, uint32_t pool);

// Draws the raster gatherer, in place of its kernel.
void encoder_rasterize(const Encoder *encoder);

#endif
