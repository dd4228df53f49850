// Where each number of a checkpoint's entries lives in the simulation's structures, and its limits.
// Saving and restoring share these tables.
#ifndef JOUNCE_SERVER_CHECKPOINT_SAVED_LAYOUT_H
#define JOUNCE_SERVER_CHECKPOINT_SAVED_LAYOUT_H

#include "server/changes/saved_seat.h"
#include "server/checkpoint/saved_numbers.h"
#include "server/state/shape_values.h"

// The limit on a coordinate. It exceeds any world's bounds, as a joint's anchor may.
#define SAVED_MAX_METRES 4e6f

// A retuned vehicle, or a body that has just bounced, may exceed the speed limit until its next
// substep.
#define SAVED_MAX_SPEED (32 * MAX_SPEED)
#define SAVED_MAX_ANGULAR_SPEED (32 * MAX_ANGULAR_SPEED)
#define SAVED_MAX_SECONDS 1e9f
// A centre of mass may lie outside the bounds that hold its origin.
#define SAVED_MAX_POSITION (MAX_COORDINATE + SHAPE_MAX_SIZE)
extern const NumberField saved_body_numbers[];
extern const NumberField saved_force_numbers[];
extern const NumberField saved_vehicle_numbers[];
extern const NumberField saved_ground_numbers[];
extern const NumberField saved_wheel_numbers[];
extern const NumberField saved_hover_numbers[];

enum { MAX_BODY_IMPULSES = 2 + MAX_WHEELS + MAX_CONTACTS };
extern const NumberField saved_sleep_numbers[];
extern const NumberField saved_joint_cache_numbers[];

// Lists the addresses in `state` of the vectors of BodyCache.impulses, and returns their count.
size_t body_cache_find_impulses(SlotState *state, uint32_t wheel_count, void **vectors);
extern const NumberField saved_joint_numbers[];
extern const NumberField saved_prop_numbers[];
extern const NumberField saved_move_numbers[];
extern const NumberField saved_trigger_numbers[];

#endif
