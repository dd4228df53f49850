// Saves props' shapes and materials. Mass properties are stored and not recomputed,
// since a later voxelizer might move the centre of mass that saved positions refer to.
#include <assert.h>

#include "common/defs/wheeled_model.h"
#include "server/checkpoint/save/entries.h"
#include "server/state/shape_values.h"

static void write_prop(Saver *saver, BodyProperties properties) {
  Pb(SavedProp) saved = PB(SAVED_PROP__INIT);
  saved.form = shape_has(properties.shape_type, TRAIT_COOKED) ? PB(SAVED_PROP__FORM__MESH)
                                                              : properties.shape_type;
  if (properties.role == ROLE_STATIC) {
    saved.motion =
        properties.flags != 0 ? PB(SAVED_PROP__MOTION__KINEMATIC) : PB(SAVED_PROP__MOTION__STATIC);
  }
  if (saved.form == PB(SAVED_PROP__FORM__MESH)) {
    const CapturedMesh *mesh = (const CapturedMesh *)saver->capture->meshes.data +
                               hash_map_get(&saver->mesh_indices, properties.sdf.first_word + 1ULL);
    saved.mesh = mesh->asset->id;
    saved.has_scale = true;
    saved.scale = properties.sdf.voxel_size / mesh->voxel_size;
  }
  transfer_prop(&(Transfer){0}, &properties, &saved);
  SAVE(saver, PROP, &saved);
}

uint32_t save_prop(Saver *saver, const BodyProperties *properties) {
  BodyProperties shared = *properties;
  shared.role = properties->own_role;
  shared.flags &= BODY_FLAG_KINEMATIC;
  shared.filter_bits = shared.teleports = 0;
  shared.contact_threshold = 0;
  uint32_t words[sizeof shared / sizeof(uint32_t)];
  memcpy(words, &shared, sizeof words);
  uint64_t digest = 0;
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    digest = hash_mix(digest ^ words[i]);
  }
  uint32_t number = hash_map_get(&saver->prop_indices, digest | 1U);
  if (number == HASH_MAP_NONE ||
      memcmp(saver->props.data + number * sizeof words, words, sizeof words) != 0) {
    number = (uint32_t)(saver->props.size / sizeof words);
    bytes_append(&saver->props, words, sizeof words);
    hash_map_put(&saver->prop_indices, digest | 1U, number);
    write_prop(saver, shared);
  }
  return number;
}
