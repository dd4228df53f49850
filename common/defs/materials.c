#include "common/defs/materials.h"

#include "common/defs/wheeled_model.h"

bool material_read(const float *friction, const float *restitution, Material *material,
                   Status *status) {
  *material =
      (Material){friction != NULL ? *friction : -1, restitution != NULL ? *restitution : -1};
  return (friction == NULL || status_check_float(status, "friction", *friction, 0, MAX_FRICTION)) &&
         (restitution == NULL || status_check_float(status, "restitution", *restitution, 0, 1));
}

bool level_materials_read(const Pb(LevelMaterials) * message, uint32_t triangle_count,
                          Material *table, Status *status) {
  if (message->n_materials < 1 || message->n_materials > LEVEL_MATERIALS) {
    return status_fail(status, STATUS_INVALID, "materials",
                       "there are %zu, and a level takes 1 to %u", message->n_materials,
                       LEVEL_MATERIALS);
  }
  for (size_t i = 0; i < LEVEL_MATERIALS; i++) {
    table[i] = (Material){-1, -1};
    if (i < message->n_materials && !MATERIAL_READ(message->materials[i], &table[i], status)) {
      return status_nest(status, "materials[%zu]", i);
    }
  }
  ProtobufCBinaryData bytes = message->triangle_materials;
  if (bytes.len != triangle_count) {
    return status_fail(status, STATUS_INVALID, "triangle_materials",
                       "there are %zu for %u triangles", bytes.len, triangle_count);
  }
  for (size_t i = 0; i < bytes.len; i++) {
    if (bytes.data[i] >= message->n_materials) {
      return status_fail(status, STATUS_INVALID, "triangle_materials",
                         "triangle %zu has material %u, but there are only %zu", i, bytes.data[i],
                         message->n_materials);
    }
  }
  return true;
}
