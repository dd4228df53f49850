#version 460
// Reads fields, and the walls found in levels. Writes the field samples of each awake hover car. An
// invocation handles one of a near car's five points, or the centre of a distant car that
// field/distant.comp does not take.
#include "shaders/store.glsl"

#include "shaders/field/world.glsl"
#include "shaders/level/walls.h"
#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

// The kernel is dispatched once for each of the two lists.
bool is_far_list() { return parameters.first != 0; }

void sample_walls(inout EngineSense surfaces, uint slot, uint engine) {
  if (worlds[standings[slot].world].floor_count > 0 && slot_is(slot, IS_PAIRED)) {
    WallKeys walls = {{dealings[slot].first_footings[WALLS_EACH * engine],
                       dealings[slot].first_footings[WALLS_EACH * engine + 1]}};
    engine_feel_walls(surfaces, walls, engine_ray(tags[slot].model, engine),
                      dealings[slot].footings[engine], quat_axes(bodies[slot].orientation));
  }
}

void main() {
  uint list = is_far_list() ? LIST_SENSE_FAR : LIST_SENSE_NEAR;
  uint points = is_far_list() ? 1 : SENSE_POINTS;
  FOR_SHARE(at, counters.lists[list].count * points) {
    uint slot = list_item(list, at / points);
    if (is_far_list() && hover_is_alone(slot)) {
      continue;
    }
    uint point = is_far_list() ? ENGINES : at % points;
    Feel sum = hover_feel(fields_of(standings[slot].world), tags[slot].model, bodies[slot], point,
                           parameters.tick_seconds);
    if (point == ENGINES) {
      senses[slot].center = feel_center(sum);
    } else {
      sample_walls(sum.sense, slot, point);
    }
    if (point < ENGINES || is_far_list()) {
      senses[slot].engines[point % ENGINES] = sum.sense;
    }
  }
}
