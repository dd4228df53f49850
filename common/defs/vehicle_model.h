// Reads the definition of a model of any kind of controller.
#ifndef JOUNCE_COMMON_DEFS_VEHICLE_MODEL_H
#define JOUNCE_COMMON_DEFS_VEHICLE_MODEL_H

#include "common/defs/plain_model.h"

// The kind's field in the schema, and what a body of the kind is, for messages.
const char *controller_name(uint32_t controller);
const char *controller_description(uint32_t controller);

// The model that a DefineVehicle or a Look holds.
typedef struct ModelDefinition {
  uint32_t controller; // CONTROLLER_NONE if it holds none that this release knows.
  const ProtobufCMessage *message;
} ModelDefinition;

// `field_number` is the case of the parent's oneof.
ModelDefinition model_definition_in(const ProtobufCMessage *parent, unsigned field_number);

// Also refuses a model that is too stiff to be simulated at this substep. `mesh` is NULL if the
// hull is a box.
bool vehicle_model_read(ModelDefinition definition, const HullBounds *mesh, float substep_seconds,
                        VehicleModel *model, Status *status);

#endif
