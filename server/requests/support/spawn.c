#include "server/requests/support/spawn.h"

#include "server/requests/support/command_target.h"
#include "server/requests/support/spawn_limits.h"
#include "server/sim/queries/placement.h"

bool check_lifetime(double seconds, Status *status) {
  return status_check_range(status, "lifetime", seconds, 0, 1e9);
}

bool check_threshold(float threshold, Status *status) {
  return status_check_float(status, "contact_threshold", threshold, 0, 1e11f);
}

bool spawn_check_extras(Call *call, const BodyDef *def) {
  bool has_logic_fields = def->tag != 0 || def->properties.contact_threshold != 0;
  return check_lifetime(def->lifetime, &call->status) &&
         check_threshold(def->properties.contact_threshold, &call->status) &&
         (!has_logic_fields || call->session->grant.access == ACCESS_LOGIC ||
          status_fail(&call->status, STATUS_FORBIDDEN, def->tag != 0 ? "tag" : "contact_threshold",
                      "only logic may set it"));
}

bool spawn_resolve_position(const ServerState *server, Call *call, const World *world,
                            const SpawnDesc *spawn, Motion *motion) {
  const BodyProperties *properties = &spawn->def.properties;
  bool is_vehicle = properties->role >= ROLE_WHEELED;
  if (spawn->on_ground &&
      !(is_vehicle
            ? placement_stand_vehicle(world, world_model(server->sim, world, spawn->def.model),
                                      motion, &call->status)
            : placement_rest_prop(world, properties, motion, &call->status))) {
    return false;
  }
  // A batch that passed its dry run must succeed, even if its terrain edits have since put the
  // ground outside the world's bounds.
  return (call->batch_results != NULL && call->dry_run == NULL) ||
         placement_check(world, properties, is_vehicle ? "model" : "shape", motion->position,
                         &call->status);
}

static bool dry_run_spawns(const Sim *sim, Call *call, const World *world,
                           const BodyProperties *properties, uint32_t count) {
  BodyDemand *demand = &call->dry_run->bodies;
  CommandTarget target = dry_run_make_target(call, properties);
  for (uint32_t i = 0; i < count; i++) {
    target.id = ++demand->spawns;
    dry_run_store_target(call, &target);
  }
  demand->bodies += count;
  return body_check_room(sim, world, *demand, &call->status);
}

bool spawn_all(ServerState *server, Call *call, World *world, const SpawnDesc *spawn,
               const Motion *motions, const uint64_t *tags, uint32_t count, uint64_t *ids) {
  Sim *sim = server->sim;
  BodyDef def = spawn->def;
  if (call->dry_run != NULL) {
    return dry_run_spawns(sim, call, world, &def.properties, count);
  }
  BodyDemand demand = {count, count};
  if (!body_check_room(sim, world, demand, &call->status)) {
    return false;
  }
  for (uint32_t i = 0; i < count; i++) {
    def.tag = tags != NULL ? tags[i] : def.tag;
    body_spawn(sim, world, &def, &motions[i], &ids[i], &call->status);
    if (def.properties.role >= ROLE_WHEELED) {
      controls_apply(sim, world, ids[i], spawn->controls);
    }
  }
  if (call->batch_results != NULL) {
    bytes_append(&call->batch_results->bodies, ids, count * sizeof *ids);
  }
  return true;
}

Progress spawn_one(ServerState *server, Call *call, World *world, SpawnDesc *spawn) {
  Pb(Spawned) spawned = PB(SPAWNED__INIT);
  if (!spawn_resolve_position(server, call, world, spawn, &spawn->motion) ||
      !permission_check_spawn_limits(server, call, world, &spawn->def, &spawn->motion) ||
      !spawn_all(server, call, world, spawn, &spawn->motion, NULL, 1, &spawned.body)) {
    return PROGRESS_FAILED;
  }
  // A player owns what it has spawned.
  if (call->session->grant.access == ACCESS_PLAYER) {
    seat_add_owned_body(call->session->seat, world, spawned.body, true);
    if (spawn->def.properties.role >= ROLE_WHEELED) {
      seat_lease_controls(call->session->seat, world, spawned.body);
    }
  }
  spawned.tick = world->tick;
  SERVER_MESSAGE(message, SPAWNED, spawned, &spawned);
  return call_reply(call, &message);
}
