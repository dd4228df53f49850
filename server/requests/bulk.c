// Requests that take packed arrays.
#include <stdlib.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/requests/support/command_target.h"
#include "server/requests/support/spawn.h"

static bool count_rows(ProtobufCBinaryData bytes, const char *field, size_t row_size,
                       uint32_t max_rows, uint32_t *count, Status *status) {
  *count = (uint32_t)(bytes.len / row_size);
  if (bytes.len % row_size != 0) {
    return status_fail(status, STATUS_INVALID, field, "%zu bytes are not a multiple of %zu",
                       bytes.len, row_size);
  }
  return *count <= max_rows ||
         status_fail(status, STATUS_TOO_LARGE, field, "%u are over the limit of %u a request",
                     *count, max_rows);
}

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

static Progress read_kind(ServerState *server, Call *call, const World *world, SpawnDesc *spawn) {
  const Pb(SpawnMany) *request = call->request->spawn_many;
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

Progress handle_spawn_many(ServerState *server, Call *call) {
  const Pb(SpawnMany) *request = call->request->spawn_many;
  Status *status = &call->status;
  World *world = world_by_id(server->sim, request->world, status);
  uint32_t count = 0;
  if (world == NULL ||
      !count_rows(request->positions, "positions", sizeof(Point), MAX_SPAWN_ROWS, &count, status) ||
      !check_column(request->orientations, "orientations", sizeof(Quat), count, status) ||
      !check_column(request->velocities, "velocities", sizeof(Vec3), count, status) ||
      !check_column(request->tags, "tags", sizeof(uint64_t), count, status)) {
    return PROGRESS_FAILED;
  }
  SpawnDesc spawn;
  Progress progress = read_kind(server, call, world, &spawn);
  if (progress != PROGRESS_DONE) {
    return progress;
  }
  Motion *motions = memory_resize(NULL, count, sizeof *motions);
  Pb(SpawnedMany) spawned = PB(SPAWNED_MANY__INIT);
  spawned.bodies = memory_zeroed(count, sizeof *spawned.bodies);
  bool ok = true;
  for (uint32_t row = 0; ok && row < count; row++) {
    motions[row] = spawn.motion;
    ok = (read_row(request, row, &motions[row], status) &&
          check_static_velocity(body_properties_is_static(&spawn.def.properties), &motions[row],
                                status) &&
          spawn_resolve_position(server, call, world, &spawn, &motions[row])) ||
         add_row_to_error(status, row);
  }
  // The cast is safe, since the arena aligns the bytes of a field.
  const uint64_t *tags = request->tags.len > 0 ? (const uint64_t *)request->tags.data : NULL;
  ok = ok && spawn_all(server, call, world, &spawn, motions, tags, count, spawned.bodies);
  if (ok) {
    spawned.n_bodies = count;
    spawned.tick = world->tick;
    SERVER_MESSAGE(message, SPAWNED_MANY, spawned_many, &spawned);
    call_reply(call, &message);
  }
  free(spawned.bodies);
  free(motions);
  return ok ? PROGRESS_DONE : PROGRESS_FAILED;
}

Progress handle_set_many_controls(ServerState *server, Call *call) {
  const Pb(SetManyControls) *request = call->request->set_many_controls;
  const ControlRow *rows = (const ControlRow *)request->rows.data;
  Status *status = &call->status;
  World *world = world_by_id(server->sim, request->world, status);
  uint32_t count = 0;
  if (world == NULL ||
      !count_rows(request->rows, "rows", sizeof *rows, MAX_CONTROL_ROWS, &count, status)) {
    return PROGRESS_FAILED;
  }
  // The first pass only checks.
  for (int pass = 0; pass < (call->dry_run != NULL ? 1 : 2); pass++) {
    for (uint32_t i = 0; i < count; i++) {
      Pb(Controls) controls = controls_of_row(&rows[i]);
      CommandTarget vehicle;
      if (!command_target_find_vehicle(call, world, rows[i].body, &vehicle) ||
          (pass == 0 &&
           !(controls_check(&controls, status) &&
             status_check_range(status, "buttons", rows[i].buttons, 0, ROW_ALL_BUTTONS)))) {
        status_nest(status, "rows[%u]", i);
        return PROGRESS_FAILED;
      }
      if (pass == 1) {
        controls_apply(server->sim, world, vehicle.id, controls_read(&controls));
      }
    }
  }
  return call_reply_done(call);
}
