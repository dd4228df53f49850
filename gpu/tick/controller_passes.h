// Records the kernels that the kinds of controller list in their NAME_KERNELS tables.
//
// A row runs if a stepped world has a body of its kind and meets its condition: ALWAYS, WITH_DETAIL
// if it has a level of detail, or WITH_FLOORS if it has levels or kinematic bodies. A kernel and
// list that two kinds name run once. The kernel gets the list's number in `parameters.first`.
#ifndef JOUNCE_GPU_TICK_CONTROLLER_PASSES_H
#define JOUNCE_GPU_TICK_CONTROLLER_PASSES_H

#include "gpu/tick/encoder.h"

typedef enum ControllerPhase {
  PHASE_NARROW,  // Overlapped with the narrow phase's kernels.
  PHASE_SENSE,   // After the narrow phase, one after the other.
  PHASE_SUBSTEP, // At the start of each substep, overlapped with each other.
  PHASE_LONE,    // After the many-body solver, overlapped with its last kernels.
} ControllerPhase;

// For any phase but PHASE_SUBSTEP. The caller overlaps the encoder, where the phase says so.
void controller_passes_record(const Encoder *encoder, const GpuWork *work, ControllerPhase phase);
// Records the forces of the generic kinds, and then PHASE_SUBSTEP.
void controller_passes_record_substep(const Encoder *encoder, const GpuWork *work);

// Whether a stepped world has a kind with any of these traits.
bool work_has_controller_trait(const GpuWork *work, uint32_t traits);

#endif
