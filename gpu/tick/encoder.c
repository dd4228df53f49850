#include "gpu/tick/encoder.h"

#include <stddef.h>

VkBuffer encoder_buffer(const Encoder *encoder, BufferId buffer) {
  return store_buffer(encoder->store, buffer)->handle;
}

void encoder_barrier(const Encoder *encoder) {
  command_buffer_barrier(encoder->commands, encoder->pipelines->has_raster
                                                ? VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                                                      VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT
                                                : 0);
}

static void trace_lap(const Encoder *encoder, Kernel kernel) {
  KernelTrace *trace = encoder->trace;
  if (trace != NULL && trace->count < GPU_TIMER_MAX_LAPS) {
    gpu_timer_end_lap(&trace->timer, encoder->commands, trace->count);
    trace->kernels[trace->count++] = kernel;
  }
}

void encoder_begin(const Encoder *encoder) {
  encoder_barrier(encoder);
  gpu_timer_start(&encoder->pass_timer, encoder->commands);
  if (encoder->trace != NULL) {
    encoder->trace->count = 0;
    gpu_timer_start(&encoder->trace->timer, encoder->commands);
  }
}

void encoder_end_pass(const Encoder *encoder, Pass pass) {
  gpu_timer_end_lap(&encoder->pass_timer, encoder->commands, pass);
  trace_lap(encoder, KERNEL_COUNT);
}

// The full barrier costs twice as much, and kernels need it only to pass on the size of an indirect
// dispatch.
static void wait_for_kernels(const Encoder *encoder, bool wrote_counters) {
  if (wrote_counters) {
    encoder_barrier(encoder);
  } else {
    command_buffer_kernel_barrier(encoder->commands);
  }
}

Encoder encoder_begin_overlap(const Encoder *encoder, bool *wrote_counters) {
  Encoder overlapped = *encoder;
  overlapped.wrote_counters = !encoder->is_serial && encoder->trace == NULL ? wrote_counters : NULL;
  return overlapped;
}

void encoder_end_overlap(const Encoder *overlapped) {
  if (overlapped->wrote_counters != NULL) {
    wait_for_kernels(overlapped, *overlapped->wrote_counters);
  }
}

void encoder_upload(const Encoder *encoder, BufferId buffer, VkDeviceSize offset,
                    VkDeviceSize size) {
  buffer_table_upload(&encoder->store->table, encoder->commands, buffer, offset, size);
}

void encoder_download(const Encoder *encoder, BufferId buffer, VkDeviceSize offset,
                      VkDeviceSize size) {
  buffer_table_download(&encoder->store->table, encoder->commands, buffer, offset, size);
}

void encoder_zero(const Encoder *encoder, BufferId buffer, VkDeviceSize size) {
  vkCmdFillBuffer(encoder->commands->handle, encoder_buffer(encoder, buffer), 0, size, 0);
}

static void bind(const Encoder *encoder, Kernel kernel, Range items) {
  Parameters parameters = encoder->parameters;
  parameters.first = items.first;
  parameters.count = items.count;
  program_bind(&encoder->pipelines->program, encoder->commands, kernel, &parameters);
}

static void end_kernel(const Encoder *encoder, Kernel kernel) {
  bool writes_counters = program_writes(&encoder->pipelines->program, kernel, BUFFER_COUNTERS);
  if (encoder->wrote_counters == NULL) {
    wait_for_kernels(encoder, writes_counters);
  } else {
    *encoder->wrote_counters = *encoder->wrote_counters || writes_counters;
  }
  trace_lap(encoder, kernel);
}

static void dispatch(const Encoder *encoder, Kernel kernel, Range items, uint32_t x, uint32_t y) {
  if (x > 0 && y > 0) {
    bind(encoder, kernel, items);
    vkCmdDispatch(encoder->commands->handle, x < MAX_GROUPS ? x : MAX_GROUPS, y, 1);
    end_kernel(encoder, kernel);
  }
}

void dispatch_groups(const Encoder *encoder, Kernel kernel, Range items, uint32_t groups) {
  dispatch(encoder, kernel, items, groups, 1);
}

void dispatch_page_parts(const Encoder *encoder, Kernel kernel, Range pages, uint32_t parts) {
  for (uint32_t done = 0; done < pages.count; done += MAX_GROUPS) {
    Range batch = {pages.first + done,
                   pages.count - done < MAX_GROUPS ? pages.count - done : MAX_GROUPS};
    dispatch(encoder, kernel, batch, batch.count, parts);
  }
}

void dispatch_pages(const Encoder *encoder, Kernel kernel, Range pages) {
  dispatch_page_parts(encoder, kernel, pages, 1);
}

void dispatch_items(const Encoder *encoder, Kernel kernel, Range items) {
  dispatch_groups(encoder, kernel, items, (items.count + PAGE_SLOTS - 1) / PAGE_SLOTS);
}

void dispatch_strided(const Encoder *encoder, Kernel kernel, Range items) {
  dispatch_groups(encoder, kernel, items, (items.count + LIST_GROUP - 1) / LIST_GROUP);
}

void dispatch_indirect(const Encoder *encoder, Kernel kernel, Range items,
                       VkDeviceSize groups_offset) {
  bind(encoder, kernel, items);
  vkCmdDispatchIndirect(encoder->commands->handle, encoder_buffer(encoder, BUFFER_COUNTERS),
                        groups_offset);
  end_kernel(encoder, kernel);
}

void dispatch_list(const Encoder *encoder, Kernel kernel, uint32_t list) {
  dispatch_indirect(encoder, kernel, (Range){0},
                    offsetof(Counters, lists) + list * sizeof(ListHeader));
}

void dispatch_pool(const Encoder *encoder, Kernel kernel, uint32_t pool) {
  if (encoder->parameters.pool_sizes[pool] > 0) {
    dispatch_indirect(encoder, kernel, (Range){0},
                      offsetof(Counters, pools) + pool * sizeof(ListHeader));
  }
}

void encoder_rasterize(const Encoder *encoder) {
  raster_gatherer_draw(&encoder->pipelines->raster, encoder->store, encoder->commands->handle,
                       &encoder->parameters);
  encoder_barrier(encoder);
  trace_lap(encoder, KERNEL_GATHER);
}
