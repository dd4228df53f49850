// Saves a world's edited tiles, fields and triggers.
#include "server/checkpoint/save/entries.h"
#include "server/protocol/checks.h"
#include "server/sim/terrain_edits.h"
#include "server/state/shape_values.h"

static void save_tile(Saver *saver, const EditedTile *tile) {
  Pb(SavedTile) saved = PB(SAVED_TILE__INIT);
  saved.tile = tile->tile;
  saved.heights = (float *)tile->asset->parts[0].data;
  saved.n_heights = tile->asset->parts[0].size / sizeof(float);
  SAVE(saver, TILE, &saved);
}

static void save_field(Saver *saver, const FieldEntry *entry) {
  // A track's definition is stored separately. Two concatenated messages parse as one.
  Bytes packed = {0};
  bytes_append(&packed, entry->def.record.data, entry->def.record.size);
  if (entry->def.asset != NULL) {
    bytes_append(&packed, entry->def.asset->parts[0].data, entry->def.asset->parts[0].size);
  }
  Motion motion = entry->def.motion;
  double position[] = {motion.position.x, motion.position.y, motion.position.z};
  Pb(SavedMove) move = PB(SAVED_MOVE__INIT);
  move.tick = entry->since_tick;
  move.position = position;
  move.n_position = COUNT_OF(position);
  transfer_move(&(Transfer){0}, &motion, &move);
  Pb(SavedField) saved = PB(SAVED_FIELD__INIT);
  saved.id = entry->id;
  saved.field = jounce__v1__field__unpack(NULL, packed.size, packed.data);
  saved.move = entry->has_moved ? &move : NULL;
  SAVE(saver, FIELD, &saved);
  jounce__v1__field__free_unpacked(saved.field, NULL);
  bytes_free(&packed);
}

static void save_trigger(Saver *saver, Trigger trigger, uint64_t tag) {
  Pb(SavedTrigger) saved = PB(SAVED_TRIGGER__INIT);
  saved.id = trigger.id;
  saved.tag = tag;
  saved.layers = trigger.layers;
  bool is_cooked = shape_has(trigger.shape_type, TRAIT_COOKED);
  saved.has_form = trigger.shape_type != SHAPE_BOX;
  saved.form = is_cooked ? PB(SAVED_PROP__FORM__MESH) : trigger.shape_type;
  saved.mesh = is_cooked ? saver_mesh_at(saver, trigger.grid.first_word)->asset->id : NULL;
  transfer_trigger(&(Transfer){0}, &trigger, &saved);
  SAVE(saver, TRIGGER, &saved);
}

void save_scenery(Saver *saver) {
  const World *world = saver->world;
  for (uint32_t i = 0; i < world->edits.count; i++) {
    save_tile(saver, &world->edits.tiles[i]);
  }
  for (uint32_t i = 0; i < world->field_count; i++) {
    save_field(saver, &world->fields[i]);
  }
  for (uint32_t i = 0; i < world->trigger_count; i++) {
    save_trigger(saver, saver->captured->triggers[i], world->triggers[i].tag);
  }
}
