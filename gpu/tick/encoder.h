// The commands that passes are made of. Each dispatch_ function runs a kernel, then a barrier.
#ifndef JOUNCE_GPU_TICK_ENCODER_H
#define JOUNCE_GPU_TICK_ENCODER_H

#include "gpu/pipelines/pipelines.h"
#include "gpu/tick/dispatch_schedule.h"
#include "gpu/vulkan/gpu_timer.h"

// Times every dispatch of a submission. The rest of each pass is a lap whose kernel is
// KERNEL_COUNT.
typedef struct KernelTrace {
  GpuTimer timer;
  uint32_t count;
  Kernel kernels[GPU_TIMER_MAX_LAPS];
} KernelTrace;

typedef struct Encoder {
  CommandBuffer *commands;
  GpuTimer pass_timer;
  KernelTrace *trace; // NULL unless a profiler exists.
  Pipelines *pipelines;
  Store *store;
  // If set, no kernels overlap. The validation layers need this: they track buffers, not the slots
  // in them.
  bool is_serial;
  // Set only while kernels overlap: whether one of them has written the counters.
  bool *wrote_counters;
  DispatchSchedule schedule;
  uint32_t colour_passes; // over all colours of the pairs, so far in this tick
  Parameters parameters;
} Encoder;

// Orders the commands after the previous submission, and starts the timers.
void encoder_begin(const Encoder *encoder);
void encoder_end_pass(const Encoder *encoder, Pass pass);
// A full barrier. The barrier that follows a dispatch may hold back only other kernels.
void encoder_barrier(const Encoder *encoder);

// Returns an encoder whose kernels have no barriers between them, until encoder_end_overlap.
// `wrote_counters` is its storage for a flag, and must start false.
Encoder encoder_begin_overlap(const Encoder *encoder, bool *wrote_counters);
void encoder_end_overlap(const Encoder *overlapped);

VkBuffer encoder_buffer(const Encoder *encoder, BufferId buffer);
// These two copy a range of a MIRRORED buffer to the device, or back.
void encoder_upload(const Encoder *encoder, BufferId buffer, VkDeviceSize offset,
                    VkDeviceSize size);
void encoder_download(const Encoder *encoder, BufferId buffer, VkDeviceSize offset,
                      VkDeviceSize size);
void encoder_zero(const Encoder *encoder, BufferId buffer, VkDeviceSize size);

// Dispatches a workgroup for each page.
void dispatch_pages(const Encoder *encoder, Kernel kernel, Range pages);
// Dispatches a workgroup for each page and each of `parts`. The part is the workgroup's y.
void dispatch_page_parts(const Encoder *encoder, Kernel kernel, Range pages, uint32_t parts);
// Dispatches an invocation for each item.
void dispatch_items(const Encoder *encoder, Kernel kernel, Range items);
// Dispatches `groups` workgroups, which share out the items.
void dispatch_groups(const Encoder *encoder, Kernel kernel, Range items, uint32_t groups);
// Dispatches as many workgroups of LIST_GROUP as the items fill, up to MAX_GROUPS.
void dispatch_strided(const Encoder *encoder, Kernel kernel, Range items);
// These three dispatch as many workgroups as an earlier kernel has left in the counters.
void dispatch_indirect(const Encoder *encoder, Kernel kernel, Range items,
                       VkDeviceSize groups_offset);
void dispatch_list(const Encoder *encoder, Kernel kernel, uint32_t list);
void dispatch_pool(const Encoder *encoder, Kernel kernel, uint32_t pool);

// Draws the raster gatherer, in place of its kernel.
void encoder_rasterize(const Encoder *encoder);

#endif
