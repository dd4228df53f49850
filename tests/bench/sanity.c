#include "tests/bench/sanity.h"

bool sanity_take(const Stage *stage, uint32_t touching_pairs, Sanity *sanity, Status *status) {
  *sanity = (Sanity){.touching = touching_pairs, .dropped = stage->sim->dropped_pairs};
  uint32_t each = stage->count / stage->world_count;
  for (uint32_t first = 0, count = 0; first < stage->count; first += count) {
    count = (uint32_t)min_int((int32_t)(each - first % each), SIM_MAX_READBACKS);
    const BodyReadback *read = body_read_back(stage->sim, stage->sim->worlds[first / each],
                                              stage->ids + first, count, status);
    if (read == NULL) {
      return false;
    }
    for (uint32_t i = 0; i < count; i++) {
      const VehicleState *state = &read[i].state;
      Point center = point_of_position(state->body.position);
      double ground = stage->world->low.y;
      heightmap_surface(&stage->world->terrain->map, center.x, center.z, &ground);
      sanity->below_ground += center.y < ground + stage->lift;
      sanity->distant += read[i].distant;
      sanity->touching += state->vehicle.contact_count > 0;
      sanity->mean_speed += (double)v3_length(state->body.velocity) / stage->count;
    }
  }
  return true;
}

bool sanity_check(const Sanity *sanity, Status *status) {
  return (sanity->below_ground == 0 && sanity->dropped == 0) ||
         status_fail(status, STATUS_INVALID, "",
                     "bodies are below the ground, or pairs were dropped");
}

void sanity_print(const Sanity *sanity) {
  printf("sanity  mean speed %.2f m/s, %u pairs touching, %u below ground, %u non-finite or lost, "
         "%llu dropped\n",
         sanity->mean_speed, sanity->touching, sanity->below_ground, sanity->lost,
         (unsigned long long)sanity->dropped);
}

void sanity_end_json(const Sanity *sanity) {
  printf(", \"mean_speed\": %.3f, \"touching\": %u, \"below_ground\": %u, \"lost\": %u, "
         "\"dropped\": %llu}\n",
         sanity->mean_speed, sanity->touching, sanity->below_ground, sanity->lost,
         (unsigned long long)sanity->dropped);
}
