// Requests about whole worlds.
#include <stdlib.h>

#include "common/defs/hover_model.h"
#include "platform/log.h"
#include "server/changes/outbox.h"
#include "server/changes/recorder.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/session/permissions.h"
#include "server/sim/field.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/state_hash.h"
#include "server/sim/terrain_edits.h"

static const double max_gravity = 1000;
// Leaves two million years of ticks below 2^53, past which JavaScript's numbers are not exact.
static const double max_start_tick = 0x1p52;

Pb(WorldInfo) * write_world(const ServerState *server, const Session *session, World *world,
                            WorldReport *report) {
  *report = (WorldReport){.info = PB(WORLD_INFO__INIT),
                          .gravity = write_point(world->gravity),
                          .low = write_point(world->low),
                          .high = write_point(world->high),
                          .terrain_origin = write_point(world->terrain_origin),
                          .bounds = PB(BOUNDS__INIT),
                          .quota = PB(QUOTA__INIT)};
  report->bounds.min = &report->low;
  report->bounds.max = &report->high;
  Pb(WorldInfo) *info = &report->info;
  info->id = world->id;
  info->name = world->name;
  info->tick = world->tick;
  info->paused = world->paused;
  info->body_count = world->body_count;
  info->never_sleep = !world->sleeps;
  info->dropped_pairs = world->dropped_pairs;
  info->detail_distance = world->detail_distance;
  info->recording = (char *)recorder_file_name(&server->recorder, world);
  info->contact_threshold = world->contact_threshold;
  info->joint_count = world->joints.indices.count;
  info->trigger_count = world->trigger_count;
  report->quota.bodies = world->quota.bodies;
  report->quota.joints = world->quota.joints;
  report->quota.terrain_tiles = world->quota.terrain_tiles;
  info->quota = &report->quota;
  info->gravity = &report->gravity;
  info->bounds = &report->bounds;
  uint64_t player =
      session->grant.access == ACCESS_PLAYER ? session->seat->audience : audience_of_player("");
  report->spawn_point =
      write_point(roster_spawn_point(&server->rosters[world->index], world, player));
  info->spawn_point = &report->spawn_point;
  report->cost = (Pb(WorldCost))PB(WORLD_COST__INIT);
  report->cost.tick_ms = (float)(1000 * world->cost.tick_seconds);
  report->cost.tick_load = (float)world->cost.tick_load;
  report->cost.request_load = (float)world->cost.request_load;
  report->cost.skipped_ticks = world->cost.skipped_ticks;
  info->cost = session->grant.access != ACCESS_PLAYER ? &report->cost : NULL;
  if (world->terrain != NULL) {
    report->terrain = write_terrain(world->terrain);
    info->terrain = &report->terrain;
    info->terrain_origin = &report->terrain_origin;
  }
  return info;
}

Progress reply_world(const ServerState *server, Call *call, World *world) {
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  WorldReport report;
  uint32_t fields[WORLD_MAX_FIELDS];
  SERVER_MESSAGE(message, WORLD, world, write_world(server, call->session, world, &report));
  for (uint32_t i = 0; i < world->field_count; i++) {
    fields[i] = world->fields[i].id;
  }
  report.info.fields = fields;
  report.info.n_fields = world->field_count;
  return call_reply(call, &message);
}

static bool read_bounds(const Pb(Bounds) * bounds, WorldDef *def, Status *status) {
  if (bounds != NULL &&
      !(read_point(bounds->min, "bounds.min", -MAX_COORDINATE, MAX_COORDINATE, &def->low, status) &&
        read_point(bounds->max, "bounds.max", -MAX_COORDINATE, MAX_COORDINATE, &def->high,
                   status))) {
    return false;
  }
  Point low = def->low;
  Point high = def->high;
  double reach = fmax(-fmin(low.x, fmin(low.y, low.z)), fmax(high.x, fmax(high.y, high.z)));
  if (reach > MAX_COORDINATE) {
    return status_fail(status, STATUS_INVALID, "terrain",
                       "the world would reach %.0f m from the origin, over the limit of %.0f",
                       reach, MAX_COORDINATE);
  }
  return (low.x < high.x && low.y < high.y && low.z < high.z) ||
         status_fail(status, STATUS_INVALID, "bounds",
                     "min (%g, %g, %g) must be below max (%g, %g, %g) on every axis", low.x, low.y,
                     low.z, high.x, high.y, high.z);
}

static bool read_world(const Sim *sim, const Pb(CreateWorld) * request, WorldDef *def,
                       Status *status) {
  Point origin = {0};
  if (!check_name(request->name, "name", status) ||
      !read_point(request->terrain_origin, "terrain_origin", -MAX_COORDINATE, MAX_COORDINATE,
                  &origin, status)) {
    return false;
  }
  Terrain *terrain = NULL;
  if (request->terrain[0] != '\0') {
    terrain = read_terrain(sim, request->terrain, status);
    if (terrain == NULL) {
      return false;
    }
  }
  *def = world_def_defaults(request->name, terrain, origin);
  def->paused = request->paused;
  def->sleeps = !request->never_sleep;
  def->detail_distance = request->detail_distance;
  def->tick = request->start_tick;
  def->contact_threshold = request->contact_threshold;
  if (request->quota != NULL) {
    def->quota =
        (Quota){request->quota->bodies, request->quota->joints, request->quota->terrain_tiles};
  }
  return read_point(request->gravity, "gravity", -max_gravity, max_gravity, &def->gravity,
                    status) &&
         status_check_range(status, "start_tick", (double)def->tick, 0, max_start_tick) &&
         status_check_float(status, "detail_distance", def->detail_distance, 0, MAX_COORDINATE) &&
         check_threshold(def->contact_threshold, status) &&
         read_bounds(request->bounds, def, status);
}

World *world_create_from_request(ServerState *server, const Pb(CreateWorld) * request,
                                 Status *status) {
  WorldDef def;
  World *world = read_world(server->sim, request, &def, status) &&
                         recorder_check(server, request->record, status)
                     ? world_create(server->sim, &def, status)
                     : NULL;
  VehicleModel car = wheeled_model_car();
  VehicleModel hover = hover_model_built_in();
  if (world != NULL && !(world_add_model(server->sim, world, "car", &car, NULL, status) &&
                         world_add_model(server->sim, world, "hover", &hover, NULL, status))) {
    world_destroy(server->sim, world);
    return NULL;
  }
  return world;
}

Progress handle_create_world(ServerState *server, Call *call) {
  if (call->session->grant.world != 0) {
    status_fail(&call->status, STATUS_FORBIDDEN, "", "a token for one world makes no other");
    return PROGRESS_FAILED;
  }
  World *world = world_create_from_request(server, call->request->create_world, &call->status);
  if (world != NULL && !server->change_log.is_replaying) {
    log_info("world \"%s\" created", world->name);
  }
  if (world != NULL && call->request->create_world->record) {
    recorder_begin(server, world);
  }
  return reply_world(server, call, world);
}

Progress handle_find_world(ServerState *server, Call *call) {
  const Pb(FindWorld) *request = call->request->find_world;
  const Grant *grant = &call->session->grant;
  if (grant->world != 0) {
    bool is_own = request->key_case == PB(FIND_WORLD__KEY_NAME)
                      ? strcmp(request->name, grant->world_name) == 0
                      : request->id == grant->world;
    return permission_check_own_world(call, is_own)
               ? reply_world(server, call, world_by_id(server->sim, grant->world, &call->status))
               : PROGRESS_FAILED;
  }
  if (request->key_case == PB(FIND_WORLD__KEY_ID)) {
    return reply_world(server, call, world_by_id(server->sim, request->id, &call->status));
  }
  const char *name = request->key_case == PB(FIND_WORLD__KEY_NAME) ? request->name : "";
  return check_name(name, "name", &call->status)
             ? reply_world(server, call, world_by_name(server->sim, name, &call->status))
             : PROGRESS_FAILED;
}

Progress handle_list_worlds(ServerState *server, Call *call) {
  const Sim *sim = server->sim;
  WorldReport *reports = memory_zeroed(sim->world_count, sizeof *reports);
  Pb(WorldList) list = PB(WORLD_LIST__INIT);
  list.worlds = memory_zeroed(sim->world_count, sizeof(Pb(WorldInfo) *));
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    if (sim->worlds[world_index] != NULL &&
        session_may_see_world(call->session, sim->worlds[world_index]->id)) {
      list.worlds[list.n_worlds] =
          write_world(server, call->session, sim->worlds[world_index], &reports[list.n_worlds]);
      list.n_worlds++;
    }
  }
  SERVER_MESSAGE(message, WORLDS, worlds, &list);
  call_reply(call, &message);
  free(list.worlds);
  free(reports);
  return PROGRESS_DONE;
}

Progress handle_destroy_world(ServerState *server, Call *call) {
  World *world = world_by_id(server->sim, call->request->destroy_world->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Pb(WorldDestroyed) destroyed = PB(WORLD_DESTROYED__INIT);
  EVENT(event, WORLD_DESTROYED, world_destroyed, &destroyed);
  server_publish_event(server, world, &event);
  recorder_end(server, world);
  if (!server->change_log.is_replaying) {
    log_info("world \"%s\" destroyed", world->name);
  }
  batch_scheduler_clear_world(&server->batch_scheduler, server->sim, world);
  server->batch_scheduler.queues[world->index].last_number = 0;
  roster_clear(&server->rosters[world->index], server->sim);
  bytes_free(&server->level_lists[world->index].levels);
  world_destroy(server->sim, world);
  return call_reply_done(call);
}

Progress handle_reset_world(ServerState *server, Call *call) {
  const Pb(ResetWorld) *request = call->request->reset_world;
  World *world = world_by_id(server->sim, request->world, &call->status);
  if (world != NULL) {
    batch_scheduler_clear_world(&server->batch_scheduler, server->sim, world);
    world_reset(server->sim, world, request->everything);
    terrain_edits_clear(server->sim, world);
    Pb(WorldReset) reset = PB(WORLD_RESET__INIT);
    reset.everything = request->everything;
    EVENT(event, WORLD_RESET, world_reset, &reset);
    server_publish_event(server, world, &event);
  }
  return reply_world(server, call, world);
}

Progress handle_set_paused(ServerState *server, Call *call) {
  World *world = world_by_id(server->sim, call->request->set_paused->world, &call->status);
  if (world != NULL) {
    world->paused = call->request->set_paused->paused;
  }
  return reply_world(server, call, world);
}

// Each turn marks the world for one tick. All the worlds that are being stepped then take that tick
// together.
Progress handle_step(ServerState *server, Call *call) {
  const Pb(Step) *request = call->request->step;
  World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL ||
      !status_check_range(&call->status, "ticks", request->ticks, 0, MAX_STEP_TICKS)) {
    return PROGRESS_FAILED;
  }
  if (!world->paused) {
    status_fail(&call->status, STATUS_WRONG_STATE, "world",
                "\"%s\" is running, and only a paused world can be stepped", world->name);
    return PROGRESS_FAILED;
  }
  uint32_t *ticks_done = call_state(call, sizeof *ticks_done, NULL);
  if (*ticks_done == request->ticks) {
    return reply_world(server, call, world);
  }
  if (!world->due) {
    world->due = server->steps_due = true;
    ++*ticks_done;
    world->wanted = *ticks_done == request->ticks && world->watchers > 0;
  }
  return PROGRESS_AGAIN;
}

Progress handle_hash_world(ServerState *server, Call *call) {
  World *world = world_by_id(server->sim, call->request->hash_world->world, &call->status);
  Pb(WorldHash) hash = PB(WORLD_HASH__INIT);
  if (world == NULL || !world_hash(server->sim, world, &hash.hash, &call->status)) {
    return PROGRESS_FAILED;
  }
  hash.tick = world->tick;
  SERVER_MESSAGE(message, HASH, hash, &hash);
  return call_reply(call, &message);
}
