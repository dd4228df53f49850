// Requests about whole worlds.
#include <stdlib.h>

#include "api/handlers.h"
#include "api/hover_model.h"
#include "api/values.h"
#include "base/log.h"
#include "sim/field.h"

static const double max_gravity = 1000;
// Leaves two million years of ticks below 2^53, where JavaScript's numbers end.
static const double max_start_tick = 0x1p52;

// A WorldInfo with the messages that it points to.
typedef struct WorldReport {
  Pb(WorldInfo) info;
  Pb(Vec3) gravity, low, high, terrain_origin;
  Pb(Bounds) bounds;
  Pb(TerrainInfo) terrain;
} WorldReport;

static Pb(WorldInfo) * write_world(World *world, WorldReport *report) {
  *report = (WorldReport){.info = PB(WORLD_INFO__INIT),
                          .gravity = write_point(world->gravity),
                          .low = write_point(world->low),
                          .high = write_point(world->high),
                          .terrain_origin = write_point(world->terrain_origin),
                          .bounds = PB(BOUNDS__INIT)};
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
  info->gravity = &report->gravity;
  info->bounds = &report->bounds;
  if (world->terrain != NULL) {
    report->terrain = write_terrain(world->terrain);
    info->terrain = &report->terrain;
    info->terrain_origin = &report->terrain_origin;
  }
  return info;
}

Progress reply_world(Call *call, World *world) {
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  WorldReport report;
  uint32_t fields[WORLD_MAX_FIELDS];
  SERVER_MESSAGE(message, WORLD, world, write_world(world, &report));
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
  return read_point(request->gravity, "gravity", -max_gravity, max_gravity, &def->gravity,
                    status) &&
         status_check_range(status, "start_tick", (double)def->tick, 0, max_start_tick) &&
         status_check_float(status, "detail_distance", def->detail_distance, 0, MAX_COORDINATE) &&
         read_bounds(request->bounds, def, status);
}

Progress handle_create_world(Host *host, Call *call) {
  WorldDef def;
  if (!read_world(host->sim, call->request->create_world, &def, &call->status)) {
    return PROGRESS_FAILED;
  }
  World *world = world_create(host->sim, &def, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  VehicleModel car = wheeled_model_car();
  VehicleModel hover = hover_model_built_in();
  if (!world_add_model(host->sim, world, "car", &car, NULL, &call->status) ||
      !world_add_model(host->sim, world, "hover", &hover, NULL, &call->status)) {
    world_destroy(host->sim, world);
    return PROGRESS_FAILED;
  }
  log_info("world \"%s\" created", world->name);
  return reply_world(call, world);
}

Progress handle_find_world(Host *host, Call *call) {
  const Pb(FindWorld) *request = call->request->find_world;
  if (request->key_case == PB(FIND_WORLD__KEY_ID)) {
    return reply_world(call, world_by_id(host->sim, request->id, &call->status));
  }
  const char *name = request->key_case == PB(FIND_WORLD__KEY_NAME) ? request->name : "";
  return check_name(name, "name", &call->status)
             ? reply_world(call, world_by_name(host->sim, name, &call->status))
             : PROGRESS_FAILED;
}

Progress handle_list_worlds(Host *host, Call *call) {
  const Sim *sim = host->sim;
  WorldReport *reports = memory_zeroed(sim->world_count, sizeof *reports);
  Pb(WorldList) list = PB(WORLD_LIST__INIT);
  list.worlds = memory_zeroed(sim->world_count, sizeof(Pb(WorldInfo) *));
  for (uint32_t place = 0; place < sim->world_end; place++) {
    if (sim->worlds[place] != NULL) {
      list.worlds[list.n_worlds] = write_world(sim->worlds[place], &reports[list.n_worlds]);
      list.n_worlds++;
    }
  }
  SERVER_MESSAGE(message, WORLDS, worlds, &list);
  call_reply(call, &message);
  free(list.worlds);
  free(reports);
  return PROGRESS_DONE;
}

Progress handle_destroy_world(Host *host, Call *call) {
  World *world = world_by_id(host->sim, call->request->destroy_world->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Pb(WorldDestroyed) destroyed = PB(WORLD_DESTROYED__INIT);
  Pb(Event) event = PB(EVENT__INIT);
  event.kind_case = PB(EVENT__KIND_WORLD_DESTROYED);
  event.world_destroyed = &destroyed;
  host_announce(host, world, &event);
  log_info("world \"%s\" destroyed", world->name);
  world_destroy(host->sim, world);
  return call_reply_done(call);
}

Progress handle_set_paused(Host *host, Call *call) {
  World *world = world_by_id(host->sim, call->request->set_paused->world, &call->status);
  if (world != NULL) {
    world->paused = call->request->set_paused->paused;
  }
  return reply_world(call, world);
}

// Each turn asks for one tick, which all the worlds that are being stepped then take together.
Progress handle_step(Host *host, Call *call) {
  const Pb(Step) *request = call->request->step;
  World *world = world_by_id(host->sim, request->world, &call->status);
  if (world == NULL ||
      !status_check_range(&call->status, "ticks", request->ticks, 0, MAX_STEP_TICKS)) {
    return PROGRESS_FAILED;
  }
  if (!world->paused) {
    status_fail(&call->status, STATUS_WRONG_STATE, "world",
                "\"%s\" is running, and only a paused world can be stepped", world->name);
    return PROGRESS_FAILED;
  }
  if (call->ticks_done == request->ticks) {
    return reply_world(call, world);
  }
  if (!world->due) {
    world->due = host->steps_due = true;
    call->ticks_done++;
    world->wanted = call->ticks_done == request->ticks && world->watchers > 0;
  }
  return PROGRESS_AGAIN;
}

Progress handle_hash_world(Host *host, Call *call) {
  World *world = world_by_id(host->sim, call->request->hash_world->world, &call->status);
  Pb(WorldHash) hash = PB(WORLD_HASH__INIT);
  if (world == NULL || !world_hash(host->sim, world, &hash.hash, &call->status)) {
    return PROGRESS_FAILED;
  }
  hash.tick = world->tick;
  SERVER_MESSAGE(message, HASH, hash, &hash);
  return call_reply(call, &message);
}

// Takes one world off the session's list. Destroyed worlds go too, once the list has grown long.
static void unwatch(const Sim *sim, Session *session, uint32_t id) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < session->watched_count; i++) {
    Status missing;
    bool crowded = session->watched_count > sim->config.max_worlds;
    if (session->watched[i] != id && !crowded) {
      session->watched[kept++] = session->watched[i];
      continue;
    }
    World *world = world_by_id(sim, session->watched[i], &missing);
    if (world != NULL && world->id == id) {
      world->watchers--;
    } else if (world != NULL) {
      session->watched[kept++] = world->id;
    }
  }
  session->watched_count = kept;
}

Progress handle_subscribe(Host *host, Call *call) {
  const Pb(Subscribe) *request = call->request->subscribe;
  World *world = world_by_id(host->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  if (request->follow != 0 && !body_check(world, request->follow, &call->status)) {
    status_fail(&call->status, call->status.code, "follow", "%s", call->status.message);
    return PROGRESS_FAILED;
  }
  Session *session = call->session;
  unwatch(host->sim, session, world->id);
  session->watched =
      memory_resize(session->watched, session->watched_count + 1, sizeof *session->watched);
  session->watched[session->watched_count++] = world->id;
  world->watchers++;
  call->world_place = world->place;
  return reply_world(call, world);
}

Progress handle_unsubscribe(Host *host, Call *call) {
  const World *world = world_by_id(host->sim, call->request->unsubscribe->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  unwatch(host->sim, call->session, world->id);
  return call_reply_done(call);
}

void session_unwatch_all(Host *host, Session *session) {
  while (session->watched_count > 0) {
    unwatch(host->sim, session, session->watched[0]);
  }
  free(session->watched);
  session->watched = NULL;
}
