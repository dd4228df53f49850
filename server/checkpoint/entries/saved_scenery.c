// Saves and restores a world's edited tiles, fields and triggers.
#include "server/checkpoint/entries/saved.h"
#include "server/requests/support/checks.h"
#include "server/requests/support/shape_values.h"
#include "server/sim/terrain_edits.h"

static const NumberField move_numbers[] = {
    ROTATION_FIELD(SavedMove, orientation, Motion, orientation),
    VECTOR_FIELD(SavedMove, velocity, Motion, velocity, -MAX_SPEED, MAX_SPEED),
    VECTOR_FIELD(SavedMove, angular_velocity, Motion, angular_velocity, -MAX_ANGULAR_SPEED,
                 MAX_ANGULAR_SPEED),
    {0}};

static const NumberField trigger_numbers[] = {
    POSITION_FIELDS(SavedTrigger, Trigger, position, SAVED_MAX_METRES),
    ROTATION_FIELD(SavedTrigger, orientation, Trigger, orientation),
    VECTOR_FIELD(SavedTrigger, half_size, Trigger, extent, 0, SHAPE_MAX_SIZE / 2),
    NUMBER_FIELD(SavedTrigger, radius, Trigger, radius, 0, SHAPE_MAX_SIZE / 2),
    {0}};

// The limit on the position of a field that keeps moving.
static const double max_field_coordinate = 100 * MAX_COORDINATE;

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
  numbers_save(move_numbers, &motion, &move.base);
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
  numbers_save(trigger_numbers, &trigger, &saved.base);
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

bool restore_tile(Restorer *restorer, const Pb(SavedTile) * saved, Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  if (world->terrain == NULL || saved->tile >= heightmap_tile_count(&world->terrain->map) ||
      terrain_edits_find(world, saved->tile) != NULL) {
    return status_fail(status, STATUS_INVALID, "tile", "the world has no tile %u left to edit",
                       saved->tile);
  }
  SampleArea area = heightmap_tile_area(&world->terrain->map, saved->tile);
  return floats_check("heights", saved->heights, saved->n_heights,
                      (size_t)area.columns * (size_t)area.rows, HEIGHTMAP_MAX_HEIGHT, status) &&
         terrain_edits_check_room(sim, world, 1, status) &&
         terrain_edits_put_tile(sim, world, saved->tile, saved->heights, status);
}

static bool restore_move(Restorer *restorer, const Pb(SavedMove) * saved, Status *status) {
  World *world = restorer->world;
  FieldEntry *entry = &world->fields[world->field_count - 1];
  if (entry->def.field.kind == FIELD_TERRAIN || saved->n_position != 3 ||
      saved->tick > world->tick) {
    return status_fail(status, STATUS_INVALID, "",
                       "it needs a field that can move, a position, and a tick that has come");
  }
  Motion motion;
  Pb(Vec3) position =
      write_point((Point){saved->position[0], saved->position[1], saved->position[2]});
  if (!read_point(&position, "position", -max_field_coordinate, max_field_coordinate,
                  &motion.position, status) ||
      !numbers_restore(move_numbers, &saved->base, &motion, status)) {
    return false;
  }
  field_move(restorer->server->sim, world, entry, &motion);
  entry->since_tick = saved->tick; // restore_end_world advances the field to the world's tick
  return true;
}

bool restore_field(Restorer *restorer, const Pb(SavedField) * saved, Status *status) {
  World *world = restorer->world;
  if (!restore_check_id(saved->id, world->last_field_id, restorer->counters.field, status)) {
    return false;
  }
  world->last_field_id = saved->id - 1;
  Pb(AddField) add = PB(ADD_FIELD__INIT);
  add.field = saved->field;
  return restore_by_request(restorer, PB(REQUEST__KIND_ADD_FIELD), &add.base, status) &&
         (saved->move == NULL || restore_move(restorer, saved->move, status) ||
          status_nest(status, "move"));
}

bool restore_trigger(Restorer *restorer, const Pb(SavedTrigger) * saved, Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  Trigger trigger = {.layers = saved->layers};
  if (!restore_check_id(saved->id, world->last_trigger_id, restorer->counters.trigger, status) ||
      !status_check_range(status, "layers", saved->layers, 0, UINT16_MAX) ||
      !numbers_restore(trigger_numbers, &saved->base, &trigger, status)) {
    return false;
  }
  world->last_trigger_id = saved->id - 1;
  if (!trigger_check_room(sim, world, 1, status)) {
    return false;
  }
  trigger_add(sim, world, trigger, saved->tag);
  return true;
}
