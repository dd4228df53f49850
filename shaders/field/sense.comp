#version 460
// Reads fields. Writes what each waking hover car feels of them. An invocation handles one of a
// near car's five points, or the centre of a distant one that distant.comp does not take.
#include "shaders/store.glsl"

#include "shaders/field/world.glsl"
#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

// It is dispatched once for each of the two lists.
bool is_far_list() { return parameters.first != 0; }

void main() {
  uint list = is_far_list() ? LIST_SENSE_FAR : LIST_SENSE_NEAR;
  uint points = is_far_list() ? 1 : SENSE_POINTS;
  FOR_SHARE(at, counters.lists[list].count * points) {
    uint slot = list_item(list, at / points);
    if (is_far_list() && hover_is_alone(slot)) {
      continue;
    }
    uint point = is_far_list() ? ENGINES : at % points;
    Feel feel = hover_feel(fields_of(standings[slot].world), tags[slot].model, bodies[slot], point,
                           parameters.tick_seconds);
    if (point == ENGINES) {
      senses[slot].center = feel_center(feel);
    }
    if (point < ENGINES || is_far_list()) {
      senses[slot].engines[point % ENGINES] = feel.sense;
    }
  }
}
