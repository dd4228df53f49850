// Restores a world's edited tiles, fields and triggers.
#include "server/protocol/checks.h"
#include "server/replay/restore/entries.h"
#include "server/sim/terrain_edits.h"
#include "server/sim/trigger.h"
#include "server/state/shape_values.h"

// The limit on the position of a field that keeps moving.
static const double max_field_coordinate = 100 * MAX_COORDINATE;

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
      !transfer_move(&(Transfer){.status = status}, &motion, RESTORED(SavedMove, saved))) {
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

// Sets the type and the grid of a volume whose box has been read.
static bool restore_trigger_shape(Restorer *restorer, const Pb(SavedTrigger) * saved,
                                  QueryVolume *volume, Collider **collider, Status *status) {
  if (saved->form == PB(SAVED_PROP__FORM__BOX)) {
    return true;
  }
  ShapeDef shape = {.shape_type = saved->form, .extent = point_of_vector(volume->extent)};
  if (saved->form == PB(SAVED_PROP__FORM__MESH)) {
    *collider = restore_collider(restorer, saved->mesh != NULL ? saved->mesh : "", status);
    if (*collider == NULL) {
      return false;
    }
    shape = shape_def_of_mesh((*collider)->mesh);
  }
  if (!(shape.mesh != NULL || shape_def_is_valid_analytic(shape)) ||
      !shape_has(shape.shape_type, TRAIT_EXTENDED)) {
    return status_fail(status, STATUS_INVALID, "form", "no trigger has this shape");
  }
  QueryVolume fresh = shape_def_to_volume(shape, &(Motion){.orientation = volume->orientation});
  fresh.center = volume->center;
  *volume = fresh;
  return true;
}

bool restore_trigger(Restorer *restorer, const Pb(SavedTrigger) * saved, Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  Trigger trigger = {0};
  if (!restore_check_id(saved->id, world->last_trigger_id, restorer->counters.trigger, status) ||
      !status_check_range(status, "layers", saved->layers, 0, UINT16_MAX) ||
      !transfer_trigger(&(Transfer){.status = status}, &trigger, RESTORED(SavedTrigger, saved))) {
    return false;
  }
  world->last_trigger_id = saved->id - 1;
  QueryVolume volume = {trigger.position, trigger.orientation, trigger.extent,
                        .radius = trigger.radius};
  Collider *collider = NULL;
  if (!restore_trigger_shape(restorer, saved, &volume, &collider, status) ||
      !trigger_check_room(sim, world, 1, status)) {
    return false;
  }
  trigger_add(sim, world, volume, collider, saved->layers, saved->tag);
  return true;
}
