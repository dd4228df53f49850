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
  saved.motion = (Pb(SavedProp__Motion))properties.body_type;
  if (saved.form == PB(SAVED_PROP__FORM__MESH)) {
    const CapturedMesh *mesh = saver_mesh_at(saver, properties.sdf.first_word);
    saved.mesh = mesh->asset->id;
    saved.has_scale = true;
    saved.scale = properties.sdf.voxel_size / mesh->voxel_size;
  }
  transfer_prop(&(Transfer){0}, &properties, &saved);
  SAVE(saver, PROP, &saved);
}

uint32_t save_prop(Saver *saver, const BodyProperties *properties) {
  BodyProperties shared = *properties;
  shared.body_type = thawed_body_type(properties->body_type, properties->flags);
  shared.flags = shared.filter_bits = shared.teleports = 0;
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
