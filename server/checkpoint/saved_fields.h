// Saves and restores records by their field tables; see shaders/physics/records/state_fields.h.
//
// Each function copies the rows that go in the messages that it is given, and skips those of a
// message that is NULL. It returns false if a restore has been refused. A restore changes no
// message, except that it uses up the lists of a BodyCache.
#ifndef JOUNCE_SERVER_CHECKPOINT_SAVED_FIELDS_H
#define JOUNCE_SERVER_CHECKPOINT_SAVED_FIELDS_H

#include "server/changes/saved_seat.h"
#include "server/checkpoint/saved_numbers.h"
#include "server/state/shape_values.h"

// The room that a BodyCache's lists need for saving.
enum { BODY_CACHE_MAX_NUMBERS = sizeof(SlotState) / sizeof(uint32_t) };

// A message that is being restored is const to its owner.
#define RESTORED(Type, message) ((Pb(Type) *)(message))

// The components that every body has, except for the PROP rows and the force.
bool transfer_body(Transfer *transfer, SlotState *state, Pb(LiveBody) * saved,
                   Pb(BodyCache) * cache);
bool transfer_prop(Transfer *transfer, BodyProperties *record, Pb(SavedProp) * prop);
bool transfer_force(Transfer *transfer, Force *record, Pb(SavedForce) * saved);
// The state of the body's controller, if it has one. A message that is restored must have
// `wheel_count` wheels. Call it after transfer_body, since it takes the rest of a cache's
// `features` for the hull's contacts, unless there are too many.
bool transfer_controller(Transfer *transfer, SlotState *state, uint32_t controller,
                         uint32_t wheel_count, Pb(SavedVehicle) * saved, Pb(BodyCache) * cache);
bool transfer_joint(Transfer *transfer, Joint *record, Pb(SavedJoint) * saved,
                    Pb(JointCache) * cache);
bool transfer_joint_axis(Transfer *transfer, JointAxis *record, Pb(SavedJointAxis) * saved);
bool transfer_joint_frame(Transfer *transfer, Quat *given_frame, Pb(SavedJoint) * saved);

// These copy all but the position of a field, and the shape and pose of a trigger.
bool transfer_move(Transfer *transfer, Motion *record, Pb(SavedMove) * saved);
bool transfer_trigger(Transfer *transfer, Trigger *record, Pb(SavedTrigger) * saved);

#endif
