// Reads and writes what the models of most kinds of controller have: a hull, a mass, and the
// numbers of the kind's table of parameters. The message's fields are found by their names.
#ifndef JOUNCE_COMMON_DEFS_PLAIN_MODEL_H
#define JOUNCE_COMMON_DEFS_PLAIN_MODEL_H

#include "common/defs/wheeled_model.h"

typedef struct ModelParameter {
  uint32_t index;
  const char *field; // NULL at the end of a list.
  float low;
  float high;
} ModelParameter;

typedef struct PlainModelDef {
  uint32_t controller;
  Vec3 hull_size; // The default.
  const ModelParameter *parameters;
} PlainModelDef;

// clang-format off
#define PLAIN_PARAMETER(CONSTANT, index, field, low, high) {index, #field, low, high},
#define PLAIN_MODEL_DEF(NAME) \
  (&(PlainModelDef){CONTROLLER_##NAME, {{NAME##_HULL_SIZE}}, \
                    (const ModelParameter[]){NAME##_PARAMETERS(PLAIN_PARAMETER){0}}})
// clang-format on

// The address of a model message's `hull`, which points to NULL if that is absent.
Pb(Hull) * *model_message_hull(const ProtobufCMessage *message);

// The centre of mass is the hull's centre, and the inertia is that of the hull's box. `mesh` is
// NULL if the hull is a box.
bool plain_model_read(const PlainModelDef *def, const ProtobufCMessage *message,
                      const HullBounds *mesh, VehicleModel *model, Status *status);
// Sets the message's mass and parameters.
void plain_model_write(const PlainModelDef *def, const VehicleModel *model,
                       ProtobufCMessage *message);

#endif
