// The requests by which game logic changes existing bodies.
#include <inttypes.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/requests/support/command_target.h"
#include "server/requests/support/spawn.h"
#include "server/session/permissions.h"
#include "server/sim/command.h"
#include "server/sim/queries/placement.h"
#include "server/state/shape_values.h"

// The limit for a force (N), an impulse (N s), a torque (N m) or an angular impulse (N m s).
static const double max_force = 1e11;

// Returns the body's world, or NULL after a refusal.
static World *find_target(ServerState *server, Call *call, uint32_t world_id, uint64_t id,
                          CommandTarget *target) {
  World *world = world_by_id(server->sim, world_id, &call->status);
  return world != NULL && command_target_find(call, world, id, target) ? world : NULL;
}

static bool is_static(const CommandTarget *target) {
  return target->role == ROLE_STATIC && !target->is_kinematic;
}

static bool check_dynamic(const CommandTarget *target, const char *action, Status *status) {
  return target->role != ROLE_STATIC ||
         status_fail(status, STATUS_INVALID, "body", "body %" PRIu64 " is %s, so it cannot be %s",
                     target->id, target->is_kinematic ? "kinematic" : "static", action);
}

Progress handle_remove_body(ServerState *server, Call *call) {
  const Pb(RemoveBody) *request = call->request->remove_body;
  CommandTarget target;
  World *world = find_target(server, call, request->world, request->body, &target);
  if (world == NULL || !permission_check_removal(call, target.id)) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    body_remove(server->sim, world, target.id);
  } else {
    dry_run_remove_body(server->sim, call, world, target);
  }
  return call_reply_done(call);
}

Progress handle_teleport(ServerState *server, Call *call) {
  const Pb(Teleport) *request = call->request->teleport;
  Status *status = &call->status;
  CommandTarget target;
  Motion motion;
  World *world = find_target(server, call, request->world, request->body, &target);
  if (world == NULL || !check_present(request->position, "position", status) ||
      !read_motion(request->position, request->orientation, request->velocity,
                   request->angular_velocity, &motion, status) ||
      !check_static_velocity(is_static(&target), &motion, status) ||
      !placement_check(world, command_target_properties(call, world, &target), "body",
                       motion.position, status)) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    body_teleport(server->sim, world, target.id, &motion, request->orientation != NULL);
  }
  return call_reply_done(call);
}

Progress handle_set_velocity(ServerState *server, Call *call) {
  const Pb(SetVelocity) *request = call->request->set_velocity;
  CommandTarget target;
  Motion motion;
  World *world = find_target(server, call, request->world, request->body, &target);
  if (world == NULL ||
      !read_motion(NULL, NULL, request->velocity, request->angular_velocity, &motion,
                   &call->status) ||
      !check_static_velocity(is_static(&target), &motion, &call->status)) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL && request->velocity != NULL) {
    body_set_velocity(server->sim, world, target.id, motion.velocity, false);
  }
  if (call->dry_run == NULL && request->angular_velocity != NULL) {
    body_set_velocity(server->sim, world, target.id, motion.angular_velocity, true);
  }
  return call_reply_done(call);
}

static Force make_force(const Pb(Vec3) * point, bool is_local) {
  return (Force){.flags = (point != NULL ? FORCE_HAS_POINT : 0) | (is_local ? FORCE_IS_LOCAL : 0)};
}

Progress handle_add_impulse(ServerState *server, Call *call) {
  const Pb(AddImpulse) *request = call->request->add_impulse;
  Status *status = &call->status;
  CommandTarget target;
  Force impulse = make_force(request->point, request->local);
  Point point = {0};
  World *world = find_target(server, call, request->world, request->body, &target);
  if (world == NULL || !check_dynamic(&target, "pushed", status) ||
      !read_vector(request->impulse, "impulse", -max_force, max_force, &impulse.linear, status) ||
      !read_vector(request->angular_impulse, "angular_impulse", -max_force, max_force,
                   &impulse.angular, status) ||
      !read_point(request->point, "point", -MAX_COORDINATE, MAX_COORDINATE, &point, status)) {
    return PROGRESS_FAILED;
  }
  impulse.point = vector_of_point(point);
  if (call->dry_run == NULL) {
    body_add_impulse(server->sim, world, target.id, impulse, point);
  }
  return call_reply_done(call);
}

Progress handle_set_force(ServerState *server, Call *call) {
  const Pb(SetForce) *request = call->request->set_force;
  Status *status = &call->status;
  CommandTarget target;
  Force force = make_force(request->point, request->local);
  World *world = find_target(server, call, request->world, request->body, &target);
  if (world == NULL || !check_dynamic(&target, "pushed", status) ||
      !read_vector(request->force, "force", -max_force, max_force, &force.linear, status) ||
      !read_vector(request->torque, "torque", -max_force, max_force, &force.angular, status) ||
      !read_vector(request->point, "point", -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE, &force.point,
                   status)) {
    return PROGRESS_FAILED;
  }
  force.ticks = request->ticks;
  if (call->dry_run == NULL) {
    body_set_force(server->sim, world, target.id, force);
  }
  return call_reply_done(call);
}

Progress handle_explode(ServerState *server, Call *call) {
  const Pb(Explode) *request = call->request->explode;
  Status *status = &call->status;
  Point center = {0};
  World *world = world_by_id(server->sim, request->world, status);
  if (world == NULL || !check_present(request->position, "position", status) ||
      !read_point(request->position, "position", -MAX_COORDINATE, MAX_COORDINATE, &center,
                  status) ||
      !status_check_range(status, "radius", request->radius, SHAPE_MIN_SIZE, SHAPE_MAX_SIZE) ||
      !status_check_range(status, "impulse", request->impulse, -max_force, max_force) ||
      !status_check_range(status, "speed", request->speed, -MAX_SPEED, MAX_SPEED) ||
      !status_check_range(status, "layers", request->layers, 0, UINT16_MAX) ||
      (request->impulse == 0 && request->speed == 0 &&
       !status_fail(status, STATUS_INVALID, "impulse", "an explosion needs this, or `speed`"))) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    body_explode(server->sim, world,
                 (Explosion){.layers = request->layers,
                             .position = position_of_point(center),
                             .radius = (float)request->radius,
                             .impulse = (float)request->impulse,
                             .speed = (float)request->speed});
  }
  return call_reply_done(call);
}

Progress handle_configure_body(ServerState *server, Call *call) {
  const Pb(ConfigureBody) *request = call->request->configure_body;
  Status *status = &call->status;
  CommandTarget target;
  uint32_t filter_bits = 0;
  World *world = find_target(server, call, request->world, request->body, &target);
  if (world == NULL || !check_lifetime(request->lifetime, status) ||
      !check_threshold(request->contact_threshold, status) ||
      !read_filter(request->collision, &filter_bits, status) ||
      (request->frozen && !check_dynamic(&target, "frozen", status))) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run != NULL) {
    return call_reply_done(call);
  }
  if (request->has_tag) {
    body_set_tag(world, target.id, request->tag);
  }
  if (request->has_lifetime) {
    body_set_lifetime(world, target.id, request->lifetime);
  }
  if (request->collision != NULL) {
    body_set_filter(server->sim, world, target.id, filter_bits);
  }
  if (request->has_contact_threshold) {
    body_set_threshold(server->sim, world, target.id, request->contact_threshold);
  }
  if (request->has_frozen) {
    body_set_frozen(server->sim, world, target.id, request->frozen);
  }
  return call_reply_done(call);
}

Progress handle_retune(ServerState *server, Call *call) {
  const Pb(Retune) *request = call->request->retune;
  const char *name = request->model != NULL ? request->model : "";
  Status *status = &call->status;
  CommandTarget target;
  uint32_t model = 0;
  World *world = world_by_id(server->sim, request->world, status);
  if (world == NULL || !command_target_find_vehicle(call, world, request->body, &target) ||
      !check_name(name, "model", status) || !world_find_model(world, name, &model, status)) {
    return PROGRESS_FAILED;
  }
  const BodyProperties *properties = &world->models[model].properties;
  if ((properties->role != target.role &&
       !status_fail(status, STATUS_INVALID, "model", "\"%s\" is %s, and the vehicle is not", name,
                    properties->role == ROLE_HOVER ? "a hover car" : "wheeled")) ||
      !placement_check(world, properties, "model", world->low, status)) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    body_retune(server->sim, world, target.id, model);
  } else {
    CommandTarget changed = dry_run_make_target(call, properties);
    changed.id = target.id;
    changed.joint_count = target.joint_count;
    dry_run_store_target(call, &changed);
  }
  return call_reply_done(call);
}
