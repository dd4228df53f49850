#include "common/defs/plain_model.h"

#include <assert.h>

static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessage *message, const char *name,
                                                  ProtobufCType type) {
  const ProtobufCFieldDescriptor *field =
      protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
  assert(field != NULL && field->type == type && field->label == PROTOBUF_C_LABEL_OPTIONAL);
  (void)type;
  return field;
}

Pb(Hull) * *model_message_hull(const ProtobufCMessage *message) {
  return (Pb(Hull) **)schema_member(message,
                                    find_field(message, "hull", PROTOBUF_C_TYPE_MESSAGE)->offset);
}

static bool read_number(const ProtobufCMessage *message, const char *name, float low, float high,
                        float *to, Status *status) {
  *to = *(float *)schema_member(message, find_field(message, name, PROTOBUF_C_TYPE_FLOAT)->offset);
  return status_check_float(status, name, *to, low, high);
}

static void write_number(ProtobufCMessage *message, const char *name, float value) {
  const ProtobufCFieldDescriptor *field = find_field(message, name, PROTOBUF_C_TYPE_FLOAT);
  *(float *)schema_member(message, field->offset) = value;
  *(protobuf_c_boolean *)schema_member(message, field->quantifier_offset) = true;
}

bool plain_model_read(const PlainModelDef *def, const ProtobufCMessage *message,
                      const HullBounds *mesh, VehicleModel *model, Status *status) {
  memset(model, 0, sizeof *model);
  model->controller = def->controller;
  bool ok = vehicle_hull_read(*model_message_hull(message), mesh, def->hull_size, model, status) &&
            read_number(message, "mass", MIN_MODEL_MASS, MAX_MODEL_MASS, &model->mass, status);
  for (const ModelParameter *row = def->parameters; ok && row->field != NULL; row++) {
    assert(row->index < MODEL_PARAMETERS);
    ok = read_number(message, row->field, row->low, row->high, &model->parameters[row->index],
                     status);
  }
  model->inertia = vehicle_hull_inertia(model);
  model->origin = v3_scale(model->hull_center, -1);
  model->hull_center = v3_all(0);
  return ok;
}

void plain_model_write(const PlainModelDef *def, const VehicleModel *model,
                       ProtobufCMessage *message) {
  write_number(message, "mass", model->mass);
  for (const ModelParameter *row = def->parameters; row->field != NULL; row++) {
    write_number(message, row->field, model->parameters[row->index]);
  }
}
