#version 460
// Reads fields, and the walls found in levels. Writes the field samples of each awake hover car. An
// invocation handles one of a near car's five points, or the centre of a distant car that
// kernels/controllers/lone_hover_far.comp does not take.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/physics/controllers/hover.h"
#include "shaders/physics/levels/hover_walls.h"
#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

// The kernel is dispatched once for each of the two lists.
bool is_far_list() { return parameters.first == LIST_SAMPLE_FAR; }

void sample_walls(inout EngineSample surfaces, uint slot, uint engine) {
  if (worlds[tick_states[slot].world].floor_count > 0 && slot_has_flag(slot, TICK_PAIRED)) {
    uint entry = slot_entry(slot);
    WallKeys walls = {{engine_keys[entry].walls[WALLS_PER_ENGINE * engine],
                       engine_keys[entry].walls[WALLS_PER_ENGINE * engine + 1]}};
    engine_sample_walls(surfaces, walls, engine_ray(slot_model(slot), engine),
                        engine_keys[entry].floors[engine], quat_axes(bodies[slot].orientation));
  }
}

void main() {
  uint list = is_far_list() ? LIST_SAMPLE_FAR : LIST_SAMPLE_NEAR;
  uint points = is_far_list() ? 1 : HOVER_SAMPLE_POINTS;
  FOR_GRID_STRIDE(at, counters.lists[list].count * points) {
    uint slot = list_item(list, at / points);
    if (is_far_list() && hover_is_alone(tick_states[slot].flags)) {
      continue;
    }
    uint entry = slot_entry(slot);
    uint point = is_far_list() ? ENGINES : at % points;
    FieldSum sum = hover_sample_fields(world_fields(tick_states[slot].world), slot_model(slot),
                                       bodies[slot], point, parameters.tick_seconds);
    if (point == ENGINES) {
      hover_samples[entry].center = field_sum_center(sum);
    } else {
      sample_walls(sum.surfaces, slot, point);
    }
    if (point < ENGINES || is_far_list()) {
      hover_samples[entry].engines[point % ENGINES] = sum.surfaces;
    }
  }
}
