#include "tests/bench/measure/run_check.h"

bool run_check_read(const BenchSim *bench, uint32_t touching_pairs, RunCheck *check,
                    Status *status) {
  *check = (RunCheck){.touching = touching_pairs, .dropped = bench->sim->dropped_pairs};
  uint32_t bodies_per_world = bench->count / bench->world_count;
  for (uint32_t first = 0, count = 0; first < bench->count; first += count) {
    count = (uint32_t)min_int((int32_t)(bodies_per_world - first % bodies_per_world),
                              SIM_MAX_READBACKS);
    const BodyReadback *readbacks =
        body_read_back(bench->sim, bench->sim->worlds[first / bodies_per_world], bench->ids + first,
                       count, status);
    if (readbacks == NULL) {
      return false;
    }
    for (uint32_t i = 0; i < count; i++) {
      const VehicleState *state = &readbacks[i].state;
      Point center = point_of_position(state->body.position);
      double ground = bench->world->low.y;
      heightmap_surface(&bench->world->terrain->map, center.x, center.z, &ground);
      check->below_ground += center.y < ground + bench->lift;
      check->distant +=
          readbacks[i].properties.controller == CONTROLLER_HOVER && state->hover.is_distant != 0;
      check->touching += readbacks[i].properties.controller == CONTROLLER_WHEELED &&
                         state->wheeled.contact_count > 0;
      check->mean_speed += (double)v3_length(state->body.velocity) / bench->count;
    }
  }
  return true;
}

bool run_check_verify(const RunCheck *check, Status *status) {
  return (check->below_ground == 0 && check->dropped == 0) ||
         status_fail(status, STATUS_INVALID, "",
                     "bodies are below the ground, or pairs were dropped");
}

void run_check_print(const RunCheck *check) {
  printf("sanity  mean speed %.2f m/s, %u pairs touching, %u below ground, %u non-finite or lost, "
         "%llu dropped\n",
         check->mean_speed, check->touching, check->below_ground, check->lost,
         (unsigned long long)check->dropped);
}

void run_check_end_json(const RunCheck *check) {
  printf(", \"mean_speed\": %.3f, \"touching\": %u, \"below_ground\": %u, \"lost\": %u, "
         "\"dropped\": %llu}\n",
         check->mean_speed, check->touching, check->below_ground, check->lost,
         (unsigned long long)check->dropped);
}
