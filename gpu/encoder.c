#include "gpu/encoder.h"

#include <stddef.h>

VkBuffer encoder_buffer(const Encoder *encoder, uint32_t buffer) {
  return encoder->store->buffers[buffer].handle;
}

void encoder_barrier(const Encoder *encoder) {
  channel_barrier(encoder->channel,
                  encoder->pipelines->raster != VK_NULL_HANDLE
                      ? VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT
                      : 0);
}

static void trace_lap(const Encoder *encoder, Kernel kernel) {
  Trace *trace = encoder->trace;
  if (trace != NULL && trace->count < STOPWATCH_MAX_LAPS) {
    stopwatch_end_lap(&trace->watch, encoder->channel, trace->count);
    trace->kernels[trace->count++] = kernel;
  }
}

void encoder_begin(const Encoder *encoder) {
  encoder_barrier(encoder);
  stopwatch_start(&encoder->passes, encoder->channel);
  if (encoder->trace != NULL) {
    encoder->trace->count = 0;
    stopwatch_start(&encoder->trace->watch, encoder->channel);
  }
  program_bind_buffers(&encoder->pipelines->program, encoder->channel->commands,
                       VK_PIPELINE_BIND_POINT_COMPUTE);
}

void encoder_end_pass(const Encoder *encoder, Pass pass) {
  stopwatch_end_lap(&encoder->passes, encoder->channel, pass);
  trace_lap(encoder, KERNEL_COUNT);
}

// The full barrier costs twice as much, and kernels need it only to pass on the size of an indirect
// dispatch.
static void wait_for_kernels(const Encoder *encoder, bool wrote_counters) {
  if (wrote_counters) {
    encoder_barrier(encoder);
  } else {
    channel_kernel_barrier(encoder->channel);
  }
}

Encoder encoder_side_by_side(const Encoder *encoder, bool *wrote_counters) {
  Encoder overlapped = *encoder;
  overlapped.have_counted = !encoder->is_serial && encoder->trace == NULL ? wrote_counters : NULL;
  return overlapped;
}

void encoder_rejoin(const Encoder *overlapped) {
  if (overlapped->have_counted != NULL) {
    wait_for_kernels(overlapped, *overlapped->have_counted);
  }
}

void encoder_copy(const Encoder *encoder, uint32_t from, uint32_t to, VkBufferCopy region) {
  if (region.size > 0) {
    vkCmdCopyBuffer(encoder->channel->commands, encoder_buffer(encoder, from),
                    encoder_buffer(encoder, to), 1, &region);
  }
}

void encoder_zero(const Encoder *encoder, uint32_t buffer, VkDeviceSize size) {
  vkCmdFillBuffer(encoder->channel->commands, encoder_buffer(encoder, buffer), 0, size, 0);
}

static void bind(const Encoder *encoder, Kernel kernel, Range items) {
  const Program *program = &encoder->pipelines->program;
  Parameters parameters = encoder->parameters;
  parameters.first = items.first;
  parameters.count = items.count;
  program_bind(program, encoder->channel->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
               program->kernels[kernel], &parameters);
}

static void end_kernel(const Encoder *encoder, Kernel kernel) {
  bool writes_counters = (encoder->pipelines->program.writes[kernel] >> BINDING_COUNTERS & 1U) != 0;
  if (encoder->have_counted == NULL) {
    wait_for_kernels(encoder, writes_counters);
  } else {
    *encoder->have_counted = *encoder->have_counted || writes_counters;
  }
  trace_lap(encoder, kernel);
}

static void dispatch(const Encoder *encoder, Kernel kernel, Range items, uint32_t x, uint32_t y) {
  if (x > 0 && y > 0) {
    bind(encoder, kernel, items);
    vkCmdDispatch(encoder->channel->commands, x < MAX_GROUPS ? x : MAX_GROUPS, y, 1);
    end_kernel(encoder, kernel);
  }
}

void over_groups(const Encoder *encoder, Kernel kernel, Range items, uint32_t groups) {
  dispatch(encoder, kernel, items, groups, 1);
}

void over_page_parts(const Encoder *encoder, Kernel kernel, Range pages, uint32_t parts) {
  for (uint32_t done = 0; done < pages.count; done += MAX_GROUPS) {
    Range batch = {pages.first + done,
                  pages.count - done < MAX_GROUPS ? pages.count - done : MAX_GROUPS};
    dispatch(encoder, kernel, batch, batch.count, parts);
  }
}

void over_pages(const Encoder *encoder, Kernel kernel, Range pages) {
  over_page_parts(encoder, kernel, pages, 1);
}

void over_items(const Encoder *encoder, Kernel kernel, Range items) {
  over_groups(encoder, kernel, items, (items.count + PAGE_SLOTS - 1) / PAGE_SLOTS);
}

void over_shares(const Encoder *encoder, Kernel kernel, Range items) {
  over_groups(encoder, kernel, items, (items.count + LIST_GROUP - 1) / LIST_GROUP);
}

void over_counted(const Encoder *encoder, Kernel kernel, Range items, VkDeviceSize groups_offset) {
  bind(encoder, kernel, items);
  vkCmdDispatchIndirect(encoder->channel->commands, encoder_buffer(encoder, BINDING_COUNTERS),
                        groups_offset);
  end_kernel(encoder, kernel);
}

void over_list(const Encoder *encoder, Kernel kernel, uint32_t list) {
  over_counted(encoder, kernel, (Range){0}, offsetof(Counters, lists) + list * sizeof(Listing));
}

void over_pool(const Encoder *encoder, Kernel kernel, uint32_t pool) {
  if (encoder->parameters.pool_sizes[pool] > 0) {
    over_counted(encoder, kernel, (Range){0}, offsetof(Counters, pools) + pool * sizeof(Listing));
  }
}

void encoder_rasterize(const Encoder *encoder) {
  const Pipelines *pipelines = encoder->pipelines;
  VkCommandBuffer commands = encoder->channel->commands;
  VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                .renderPass = pipelines->render_pass,
                                .framebuffer = pipelines->framebuffer,
                                .renderArea.extent = {FOOTPRINT_SIDE, FOOTPRINT_SIDE}};
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  program_bind_buffers(&pipelines->program, commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
  program_bind(&pipelines->program, commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->raster,
               &encoder->parameters);
  vkCmdDrawIndirect(commands, encoder_buffer(encoder, BINDING_COUNTERS),
                    offsetof(Counters, draw_arguments), 1, 0);
  vkCmdEndRenderPass(commands);
  encoder_barrier(encoder);
  trace_lap(encoder, KERNEL_GATHER);
}
