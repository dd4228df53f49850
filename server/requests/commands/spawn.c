// The commands that spawn bodies.
#include <assert.h>

#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"
#include "server/requests/commands/spawn_desc.h"
#include "server/requests/commands/spawn_limits.h"
#include "server/sim/queries/placement.h"

typedef struct DecodedSpawn {
  SpawnDesc desc;
  uint32_t count;
  const Motion *motions;
  const uint64_t *tags; // NULL to give each body the tag in `desc`
  // An earlier command edits the terrain, so the motions have yet to be put on the ground.
  bool awaits_ground;
} DecodedSpawn;

static_assert(_Alignof(DecodedSpawn) <= sizeof(uint64_t), "an arena aligns no further");

static bool is_vehicle(const SpawnDesc *desc) {
  return desc->def.properties.controller != CONTROLLER_NONE;
}

static bool put_on_ground(const CommandScope *scope, const SpawnDesc *desc, Motion *motion) {
  Status *status = &scope->call->status;
  return is_vehicle(desc)
             ? placement_stand_vehicle(scope->world,
                                       world_model(scope->sim, scope->world, desc->def.model),
                                       motion, status)
             : placement_rest_prop(scope->world, &desc->def.properties, motion, status);
}

// Checks where the body would start on the terrain as it is now, and sets `placed` to that. A batch
// that has been validated must succeed, so the bounds are not checked again after its terrain
// edits.
static bool place(const CommandScope *scope, const Shadow *shadow, DecodedSpawn *spawn,
                  Motion *motion, Motion *placed) {
  const SpawnDesc *desc = &spawn->desc;
  *placed = *motion;
  if (desc->on_ground && !put_on_ground(scope, desc, placed)) {
    return false;
  }
  spawn->awaits_ground = desc->on_ground && shadow->tile_changes > 0;
  if (!spawn->awaits_ground) {
    *motion = *placed;
  }
  return placement_check(scope->world, &desc->def.properties, is_vehicle(desc) ? "model" : "shape",
                         placed->position, &scope->call->status);
}

static bool reserve_room(const CommandScope *scope, Shadow *shadow, const DecodedSpawn *spawn) {
  shadow_spawn(shadow, &spawn->desc.def.properties, spawn->count);
  return body_reserve_room(scope->sim, scope->world, shadow->bodies, &scope->call->status);
}

// A player owns what it has spawned.
static void give_to_player(Seat *seat, const World *world, const SpawnDesc *desc, uint64_t id) {
  seat_add_owned_body(seat, world, id, true);
  if (is_vehicle(desc)) {
    seat_lease_controls(seat, world, id);
  }
}

static void apply_spawn(const CommandScope *scope, const void *message, const void *decoded,
                        CommandResults *results) {
  (void)message;
  const DecodedSpawn *spawn = decoded;
  const Session *session = scope->call->session;
  BodyDef def = spawn->desc.def;
  uint64_t *ids = (uint64_t *)bytes_extend(&results->bodies, spawn->count * sizeof *ids);
  for (uint32_t i = 0; i < spawn->count; i++) {
    Motion motion = spawn->motions[i];
    if (spawn->awaits_ground) {
      put_on_ground(scope, &spawn->desc, &motion);
    }
    def.tag = spawn->tags != NULL ? spawn->tags[i] : def.tag;
    body_spawn(scope->sim, scope->world, &def, &motion, &ids[i], &scope->call->status);
    if (is_vehicle(&spawn->desc)) {
      body_set_controls(scope->sim, scope->world, ids[i], spawn->desc.controls);
    }
    if (session->grant.access == ACCESS_PLAYER) {
      give_to_player(session->seat, scope->world, &spawn->desc, ids[i]);
    }
  }
}

// ---- One body

static bool check_one(const CommandScope *scope, Shadow *shadow, DecodedSpawn *spawn) {
  Motion placed;
  spawn->count = 1;
  spawn->motions = &spawn->desc.motion;
  return place(scope, shadow, spawn, &spawn->desc.motion, &placed) &&
         permission_check_spawn_limits(scope->server, scope->call, scope->world, &spawn->desc.def,
                                       &placed) &&
         reserve_room(scope, shadow, spawn);
}

static Progress validate_spawn_prop(const CommandScope *scope, Shadow *shadow, const void *message,
                                    void *decoded) {
  DecodedSpawn *spawn = decoded;
  Progress progress =
      spawn_read_prop(scope->server, scope->call, scope->world, message, &spawn->desc);
  return progress == PROGRESS_DONE ? command_validated(check_one(scope, shadow, spawn)) : progress;
}

static Progress validate_spawn_vehicle(const CommandScope *scope, Shadow *shadow,
                                       const void *message, void *decoded) {
  DecodedSpawn *spawn = decoded;
  return command_validated(spawn_read_vehicle(scope->call, scope->world, message, &spawn->desc) &&
                           check_one(scope, shadow, spawn));
}

static void reply_spawned(const CommandScope *scope, const CommandResults *results) {
  Pb(Spawned) spawned = PB(SPAWNED__INIT);
  spawned.body = *(const uint64_t *)results->bodies.data;
  spawned.tick = scope->world->tick;
  SERVER_MESSAGE(message, SPAWNED, spawned, &spawned);
  call_reply(scope->call, &message);
}

const CommandType spawn_prop_command = {sizeof(DecodedSpawn), validate_spawn_prop, apply_spawn,
                                        reply_spawned};
const CommandType spawn_vehicle_command = {sizeof(DecodedSpawn), validate_spawn_vehicle,
                                           apply_spawn, reply_spawned};

// ---- Many bodies, from packed arrays

static bool check_column(ProtobufCBinaryData bytes, const char *field, size_t row_size,
                         uint32_t count, Status *status) {
  return bytes.len == 0 || bytes.len == count * row_size ||
         status_fail(status, STATUS_INVALID, field, "it has %zu bytes, and %u positions need %zu",
                     bytes.len, count, count * row_size);
}

// Rewrites the field path of the error: "position.x" becomes "positions[row].x", for example.
static bool add_row_to_error(Status *status, uint32_t row) {
  const char *const columns[][2] = {{"position", "positions"},
                                    {"orientation", "orientations"},
                                    {"velocity", "velocities"},
                                    {"on_ground", "positions"}};
  size_t length = strcspn(status->field, ".");
  for (size_t i = 0; i < COUNT_OF(columns); i++) {
    if (strncmp(status->field, columns[i][0], length) == 0) {
      char field[sizeof status->field];
      snprintf(field, sizeof field, "%s[%u]%.8s", columns[i][1], row, status->field + length);
      return status_fail(status, status->code, field, "%s", status->message);
    }
  }
  return false;
}

static bool read_row(const Pb(SpawnMany) * request, uint32_t row, Motion *motion, Status *status) {
  Point point;
  Quat row_orientation = motion->orientation;
  Vec3 row_velocity = motion->velocity;
  memcpy(&point, request->positions.data + row * sizeof point, sizeof point);
  if (request->orientations.len > 0) {
    memcpy(&row_orientation, request->orientations.data + row * sizeof row_orientation,
           sizeof row_orientation);
  }
  if (request->velocities.len > 0) {
    memcpy(&row_velocity, request->velocities.data + row * sizeof row_velocity,
           sizeof row_velocity);
  }
  Pb(Vec3) position = write_point(point);
  Pb(Quat) orientation = write_rotation(row_orientation);
  Pb(Vec3) velocity = write_point(point_of_vector(row_velocity));
  return update_motion(&position, request->orientations.len > 0 ? &orientation : NULL, &velocity,
                       NULL, motion, status);
}

static Progress read_kind(ServerState *server, Call *call, const World *world,
                          const Pb(SpawnMany) * request, SpawnDesc *spawn) {
  if (request->kind_case == PB(SPAWN_MANY__KIND__NOT_SET)) {
    status_fail(&call->status, STATUS_INVALID, "", "it needs `vehicle` or `prop`");
    return PROGRESS_FAILED;
  }
  bool is_prop = request->kind_case == PB(SPAWN_MANY__KIND_PROP);
  Progress progress = PROGRESS_FAILED;
  if (check_inner_world(is_prop ? request->prop->world : request->vehicle->world, world,
                        &call->status)) {
    progress = is_prop
                   ? spawn_read_prop(server, call, world, request->prop, spawn)
                   : (spawn_read_vehicle(call, world, request->vehicle, spawn) ? PROGRESS_DONE
                                                                               : PROGRESS_FAILED);
  }
  if (progress == PROGRESS_FAILED) {
    status_nest(&call->status, "%s", is_prop ? "prop" : "vehicle");
  }
  return progress;
}

static Progress validate_spawn_many(const CommandScope *scope, Shadow *shadow, const void *message,
                                    void *decoded) {
  const Pb(SpawnMany) *request = message;
  DecodedSpawn *spawn = decoded;
  Status *status = &scope->call->status;
  if (!check_rows(request->positions, "positions", sizeof(Point), MAX_SPAWN_ROWS, &spawn->count,
                  status) ||
      !check_column(request->orientations, "orientations", sizeof(Quat), spawn->count, status) ||
      !check_column(request->velocities, "velocities", sizeof(Vec3), spawn->count, status) ||
      !check_column(request->tags, "tags", sizeof(uint64_t), spawn->count, status)) {
    return PROGRESS_FAILED;
  }
  Progress progress = read_kind(scope->server, scope->call, scope->world, request, &spawn->desc);
  if (progress != PROGRESS_DONE) {
    return progress;
  }
  bool is_static = body_properties_is_static(&spawn->desc.def.properties);
  Motion *motions = arena_allocate(scope->arena, spawn->count * sizeof *motions);
  for (uint32_t row = 0; row < spawn->count; row++) {
    Motion placed;
    motions[row] = spawn->desc.motion;
    if (!read_row(request, row, &motions[row], status) ||
        !check_static_velocity(is_static, &motions[row], status) ||
        !place(scope, shadow, spawn, &motions[row], &placed)) {
      add_row_to_error(status, row);
      return PROGRESS_FAILED;
    }
  }
  spawn->motions = motions;
  // The cast is safe, since the arena aligns the bytes of a field.
  spawn->tags = request->tags.len > 0 ? (const uint64_t *)request->tags.data : NULL;
  return command_validated(reserve_room(scope, shadow, spawn));
}

static void reply_spawned_many(const CommandScope *scope, const CommandResults *results) {
  Pb(SpawnedMany) spawned = PB(SPAWNED_MANY__INIT);
  spawned.bodies = (uint64_t *)results->bodies.data;
  spawned.n_bodies = results->bodies.size / sizeof *spawned.bodies;
  spawned.tick = scope->world->tick;
  SERVER_MESSAGE(message, SPAWNED_MANY, spawned_many, &spawned);
  call_reply(scope->call, &message);
}

const CommandType spawn_many_command = {sizeof(DecodedSpawn), validate_spawn_many, apply_spawn,
                                        reply_spawned_many};
