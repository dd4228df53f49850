// The built-in ragdoll. docs/build-a-game/joints.md lists its parts.
#ifndef JOUNCE_SERVER_SIM_RAGDOLL_MODEL_H
#define JOUNCE_SERVER_SIM_RAGDOLL_MODEL_H

#include "server/sim/ragdoll.h"

#define RAGDOLL_MODEL_NAME "ragdoll"
#define RAGDOLL_MODEL_PARTS 14
#define RAGDOLL_MODEL_MASS 80.0 // kg, at a scale of 1

// Fills in RAGDOLL_MODEL_PARTS parts of a person that is 1.8 m times `scale` tall.
Ragdoll ragdoll_model(double scale, double mass, RagdollPart *parts);
const char *ragdoll_model_part_name(uint32_t part);

#endif
