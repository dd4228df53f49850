#include "common/defs/vehicle_model.h"

#include "common/defs/hover_model.h"
#include "shaders/physics/controllers/controller.h"

// clang-format off
#define KIND_NAME(NAME, name, State) [CONTROLLER_##NAME] = #name,
#define KIND_DESCRIPTION(NAME, name, State) [CONTROLLER_##NAME] = NAME##_DESCRIPTION,

#define READ_PLAIN(NAME, name) \
  plain_model_read(PLAIN_MODEL_DEF(NAME), definition.message, mesh, model, status)
#define READ_OWN(NAME, name) \
  name##_model_read((const void *)definition.message, mesh, model, status) && \
      name##_model_check_stiffness(model, substep_seconds, status)
#define READ_MODEL(ARG, NAME, name, number, State, STEPPING, MODELS, traits) \
  case CONTROLLER_##NAME: return READ_##MODELS(NAME, name);
// clang-format on

const char *controller_name(uint32_t controller) {
  static const char *const names[CONTROLLER_COUNT] = {EACH_KIND(KIND_NAME)};
  return names[controller];
}

const char *controller_description(uint32_t controller) {
  static const char *const descriptions[CONTROLLER_COUNT] = {EACH_KIND(KIND_DESCRIPTION)};
  return descriptions[controller];
}

ModelDefinition model_definition_in(const ProtobufCMessage *parent, unsigned field_number) {
  const ProtobufCFieldDescriptor *field =
      protobuf_c_message_descriptor_get_field(parent->descriptor, field_number);
  for (uint32_t controller = CONTROLLER_NONE + 1; field != NULL && controller < CONTROLLER_COUNT;
       controller++) {
    if (strcmp(field->name, controller_name(controller)) == 0) {
      return (ModelDefinition){controller,
                               *(ProtobufCMessage **)schema_member(parent, field->offset)};
    }
  }
  return (ModelDefinition){CONTROLLER_NONE, NULL};
}

bool vehicle_model_read(ModelDefinition definition, const HullBounds *mesh, float substep_seconds,
                        VehicleModel *model, Status *status) {
  switch (definition.controller) {
    CONTROLLER_TABLE(READ_MODEL, NOTHING)
  default:
    return status_fail(status, STATUS_UNSUPPORTED, "definition",
                       "it has none that this release knows");
  }
}
