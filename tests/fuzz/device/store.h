// What the stand-in for the device holds.
#ifndef JOUNCE_TESTS_FUZZ_DEVICE_STORE_H
#define JOUNCE_TESTS_FUZZ_DEVICE_STORE_H

#include "common/base/memory.h"
#include "gpu/checkpoint_staging.h"
#include "tests/fuzz/require.h"

struct Gpu {
  GpuConfig config;
  GpuInfo info;
  GpuTables tables;
  uint32_t ticks;
  SlotState *slots; // Each has its controller's state too, in place of a pool.
  uint32_t pool_entries[CONTROLLER_COUNT];
  uint32_t schedule_words;
  Joint *joints;
  PackedBody *ring[GPU_RING_SLOTS];
  Bytes reports;
  Bytes crossings;
};

static inline size_t slot_count(const Gpu *gpu) { return (size_t)gpu->config.pages * PAGE_SLOTS; }

// Copies a body's controls from the host's table.
void load_controls(const Gpu *gpu, uint32_t slot, SlotState *state);

// Each aborts on what a kernel could not be trusted with.
void check_slot(const Gpu *gpu, const SlotState *slot);
void check_joint(const Gpu *gpu, const JointSettings *joint);

#endif
