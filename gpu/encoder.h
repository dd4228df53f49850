// The commands that passes are made of. Each over_ function runs a kernel, then a barrier.
#ifndef JOUNCE_GPU_ENCODER_H
#define JOUNCE_GPU_ENCODER_H

#include "gpu/pacing.h"
#include "gpu/pipelines.h"
#include "gpu/stopwatch.h"

// Every dispatch of a submission, and the rest of each pass as a lap of KERNEL_COUNT.
typedef struct Trace {
  Stopwatch watch;
  uint32_t count;
  Kernel kernels[STOPWATCH_MAX_LAPS];
} Trace;

typedef struct Encoder {
  const Channel *channel;
  Stopwatch passes;
  Trace *trace; // NULL but in a profile
  const Pipelines *pipelines;
  Store *store;
  // No kernels overlap. The validation layers need this: they track buffers, not the slots in them.
  bool is_serial;
  bool *have_counted; // while kernels overlap: whether one of them has written the counters
  Pacing pacing;
  Parameters parameters;
} Encoder;

Encoder *gpu_encoder(Gpu *gpu);
// The one that its encoder records on.
Channel *gpu_channel(Gpu *gpu);

// Comes after the submission before, binds the buffers and starts the clocks.
void encoder_begin(const Encoder *encoder);
void encoder_end_pass(const Encoder *encoder, Pass pass);
// Between anything and anything. The barrier after a kernel may hold back only other kernels.
void encoder_barrier(const Encoder *encoder);

// Gives an encoder whose kernels may run at the same time, until it rejoins. It keeps a flag, which
// starts false.
Encoder encoder_side_by_side(const Encoder *encoder, bool *have_counted);
void encoder_rejoin(const Encoder *beside);

VkBuffer encoder_buffer(const Encoder *encoder, uint32_t buffer);
void encoder_copy(const Encoder *encoder, uint32_t from, uint32_t to, VkBufferCopy region);
void encoder_zero(const Encoder *encoder, uint32_t buffer, VkDeviceSize size);

// With a workgroup for each page,
void over_pages(const Encoder *encoder, Kernel kernel, Range pages);
// or for each page and each of some parts, which is then its y,
void over_page_parts(const Encoder *encoder, Kernel kernel, Range pages, uint32_t parts);
// an invocation for each item,
void over_items(const Encoder *encoder, Kernel kernel, Range items);
// `groups` workgroups that share out the items, or as many as they fill,
void over_groups(const Encoder *encoder, Kernel kernel, Range items, uint32_t groups);
void over_shares(const Encoder *encoder, Kernel kernel, Range items);
// or as many as an earlier kernel has left in the counters.
void over_counted(const Encoder *encoder, Kernel kernel, Range items, VkDeviceSize groups_offset);
void over_list(const Encoder *encoder, Kernel kernel, uint32_t list);
void over_pool(const Encoder *encoder, Kernel kernel, uint32_t pool);

// The raster gatherer, in place of its kernel.
void encoder_rasterize(const Encoder *encoder);

#endif
