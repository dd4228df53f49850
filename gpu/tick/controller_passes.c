#include "gpu/tick/controller_passes.h"

#include <stddef.h>

#include "common/base/memory.h"

typedef enum KernelCondition { ALWAYS, WITH_DETAIL, WITH_FLOORS, WITH_EXTENDED } KernelCondition;

// A list of these ends with a row of KERNEL_COUNT.
typedef struct ControllerKernel {
  ControllerPhase phase;
  Kernel kernel;
  uint32_t list;
  KernelCondition condition;
} ControllerKernel;

#define KERNEL_ROW(phase, kernel, list, condition)                                                 \
  {PHASE_##phase, KERNEL_##kernel, list, condition},
#define KIND_KERNELS(NAME, name, State)                                                            \
  [CONTROLLER_##NAME] =                                                                            \
      (const ControllerKernel[]){NAME##_KERNELS(KERNEL_ROW){.kernel = KERNEL_COUNT}},

static const ControllerKernel *const kernels_by_kind[CONTROLLER_COUNT] = {EACH_KIND(KIND_KERNELS)};

static bool has_kind(uint32_t kinds, uint32_t controller) {
  return (kinds >> controller & 1U) != 0;
}

// Fills `rows`, which has room for KERNEL_COUNT, and returns how many there are.
static size_t select_rows(const GpuWork *work, ControllerPhase phase, ControllerKernel *rows) {
  const uint32_t kinds[] = {[ALWAYS] = work->controllers,
                            [WITH_DETAIL] = work->controllers_with_detail,
                            [WITH_FLOORS] = work->controllers_with_floors,
                            [WITH_EXTENDED] = work->has_extended ? work->controllers : 0};
  size_t count = 0;
  for (uint32_t controller = CONTROLLER_NONE + 1; controller < CONTROLLER_COUNT; controller++) {
    for (const ControllerKernel *row = kernels_by_kind[controller]; row->kernel != KERNEL_COUNT;
         row++) {
      bool runs = row->phase == phase && has_kind(kinds[row->condition], controller);
      for (size_t i = 0; runs && i < count; i++) {
        runs = rows[i].kernel != row->kernel || rows[i].list != row->list;
      }
      if (runs) {
        rows[count++] = *row;
      }
    }
  }
  return count;
}

static void dispatch_rows(const Encoder *encoder, const ControllerKernel *rows, size_t count) {
  for (const ControllerKernel *row = rows; row < rows + count; row++) {
    dispatch_indirect(encoder, row->kernel, (Range){row->list, 0},
                      offsetof(Counters, lists) + row->list * sizeof(ListHeader));
  }
}

void controller_passes_record(const Encoder *encoder, const GpuWork *work, ControllerPhase phase) {
  ControllerKernel rows[KERNEL_COUNT];
  dispatch_rows(encoder, rows, select_rows(work, phase, rows));
}

void controller_passes_record_substep(const Encoder *encoder, const GpuWork *work) {
  bool has_generic = false;
  for (uint32_t controller = 0; controller < CONTROLLER_COUNT; controller++) {
    has_generic |= has_kind(work->controllers, controller) && controller_is_generic(controller);
  }
  if (has_generic) {
    dispatch_list(encoder, KERNEL_APPLY_CONTROLLERS, LIST_CONTROLLED);
  }
  ControllerKernel rows[KERNEL_COUNT];
  size_t count = select_rows(work, PHASE_SUBSTEP, rows);
  if (count > 0) {
    Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
    dispatch_rows(&overlapped, rows, count);
    encoder_end_overlap(&overlapped);
  }
}

bool work_has_controller_trait(const GpuWork *work, uint32_t traits) {
  bool found = false;
  for (uint32_t controller = 0; controller < CONTROLLER_COUNT; controller++) {
    found |= has_kind(work->controllers, controller) && controller_has(controller, traits);
  }
  return found;
}
