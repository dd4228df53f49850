// Reads what requests say of a joint and of its motors.
#ifndef JOUNCE_SERVER_REQUESTS_COMMANDS_JOINT_DESC_H
#define JOUNCE_SERVER_REQUESTS_COMMANDS_JOINT_DESC_H

#include "common/defs/space_values.h"
#include "server/sim/joint.h"

// N or N m.
#define JOINT_MAX_LOAD 1e11

// Fills in all but the bodies.
bool joint_desc_read(const Pb(AddJoint) * request, JointDef *def, Status *status);
bool joint_desc_read_motors(const Pb(SetMotor) * request, const JointEntry *joint,
                            JointMotors *motors, Status *status);

#endif
