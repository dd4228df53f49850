#include "api/spawn.h"

#include "api/spawn_bounds.h"
#include "api/subject.h"
#include "sim/placement.h"

bool check_lifetime(double seconds, Status *status) {
  return status_check_range(status, "lifetime", seconds, 0, 1e9);
}

bool check_threshold(float threshold, Status *status) {
  return status_check_float(status, "contact_threshold", threshold, 0, 1e11f);
}

bool spawn_check_extras(Call *call, const BodyDef *def) {
  bool has_logic_fields = def->tag != 0 || def->solid.threshold != 0;
  return check_lifetime(def->lifetime, &call->status) &&
         check_threshold(def->solid.threshold, &call->status) &&
         (!has_logic_fields || call->session->grant.access == ACCESS_LOGIC ||
          status_fail(&call->status, STATUS_FORBIDDEN, def->tag != 0 ? "tag" : "contact_threshold",
                      "only logic may set it"));
}

bool spawn_place(const Host *host, Call *call, const World *world, const Spawn *spawn,
                 Motion *motion) {
  const Solid *properties = &spawn->def.solid;
  bool is_vehicle = properties->role >= ROLE_WHEELED;
  if (spawn->on_ground &&
      !(is_vehicle ? placement_stand(world, world_model(host->sim, world, spawn->def.model), motion,
                                     &call->status)
                   : placement_rest(world, properties, motion, &call->status))) {
    return false;
  }
  // A batch that passed its dry run must succeed, even if its terrain edits have since put the
  // ground outside the world's bounds.
  return (call->yield != NULL && call->rehearsal == NULL) ||
         placement_check(world, properties, is_vehicle ? "model" : "shape", motion->position,
                         &call->status);
}

static bool dry_run_spawns(const Sim *sim, Call *call, const World *world, const Solid *properties,
                            uint32_t count) {
  BodyNeed *demand = &call->rehearsal->bodies;
  Subject target = subject_of_solid(call, properties);
  for (uint32_t i = 0; i < count; i++) {
    target.id = ++demand->spawns;
    subject_note(call, &target);
  }
  demand->bodies += count;
  return body_check_room(sim, world, *demand, &call->status);
}

bool spawn_all(Host *host, Call *call, World *world, const Spawn *spawn, const Motion *motions,
               const uint64_t *tags, uint32_t count, uint64_t *ids) {
  Sim *sim = host->sim;
  BodyDef def = spawn->def;
  if (call->rehearsal != NULL) {
    return dry_run_spawns(sim, call, world, &def.solid, count);
  }
  BodyNeed demand = {count, count};
  if (!body_check_room(sim, world, demand, &call->status)) {
    return false;
  }
  for (uint32_t i = 0; i < count; i++) {
    def.tag = tags != NULL ? tags[i] : def.tag;
    body_spawn(sim, world, &def, &motions[i], &ids[i], &call->status);
    if (def.solid.role >= ROLE_WHEELED) {
      controls_apply(sim, world, ids[i], spawn->steering);
    }
  }
  if (call->yield != NULL) {
    bytes_append(&call->yield->bodies, ids, count * sizeof *ids);
  }
  return true;
}

Progress spawn_one(Host *host, Call *call, World *world, Spawn *spawn) {
  Pb(Spawned) spawned = PB(SPAWNED__INIT);
  if (!spawn_place(host, call, world, spawn, &spawn->motion) ||
      !spawn_bounds_permit(host, call, world, &spawn->def, &spawn->motion) ||
      !spawn_all(host, call, world, spawn, &spawn->motion, NULL, 1, &spawned.body)) {
    return PROGRESS_FAILED;
  }
  // A player owns what it has spawned.
  if (call->session->grant.access == ACCESS_PLAYER) {
    seat_hold(call->session->seat, world, spawned.body, true);
    if (spawn->def.solid.role >= ROLE_WHEELED) {
      seat_lease_controls(call->session->seat, world, spawned.body);
    }
  }
  spawned.tick = world->tick;
  SERVER_MESSAGE(message, SPAWNED, spawned, &spawned);
  return call_reply(call, &message);
}
