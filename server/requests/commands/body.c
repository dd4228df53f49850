// The commands that change or remove existing bodies.
#include <inttypes.h>

#include "common/defs/vehicle_model.h"
#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"
#include "server/session/permissions.h"
#include "server/sim/command.h"
#include "server/sim/queries/placement.h"
#include "server/state/shape_values.h"

// The limit for a force (N), an impulse (N s), a torque (N m) or an angular impulse (N m s).
static const double max_force = 1e11;

static bool is_static(const ShadowBody *target) { return target->body_type == BODY_STATIC; }

static bool check_dynamic(const ShadowBody *target, const char *action, Status *status) {
  return target->body_type == BODY_DYNAMIC ||
         status_fail(status, STATUS_INVALID, "body", "body %" PRIu64 " is %s, so it cannot be %s",
                     target->id, target->body_type == BODY_KINEMATIC ? "kinematic" : "static",
                     action);
}

static Force make_force(const Pb(Vec3) * point, bool is_local) {
  return (Force){.flags = (point != NULL ? FORCE_HAS_POINT : 0) | (is_local ? FORCE_IS_LOCAL : 0)};
}

static Progress validate_remove_body(const CommandScope *scope, Shadow *shadow, const void *message,
                                     void *decoded) {
  (void)decoded;
  const Pb(RemoveBody) *request = message;
  ShadowBody target;
  if (!shadow_find_body(shadow, request->body, &target) ||
      !permission_check_removal(scope->call, target.id)) {
    return PROGRESS_FAILED;
  }
  shadow_remove_body(shadow, scope->sim, target);
  return PROGRESS_DONE;
}

static void apply_remove_body(const CommandScope *scope, const void *message, const void *decoded,
                              CommandResults *results) {
  (void)decoded;
  const Pb(RemoveBody) *request = message;
  body_remove(scope->sim, scope->world, command_body_id(results, request->body));
}

const CommandType remove_body_command = {0, validate_remove_body, apply_remove_body, NULL};

static Progress validate_teleport(const CommandScope *scope, Shadow *shadow, const void *message,
                                  void *decoded) {
  const Pb(Teleport) *request = message;
  Status *status = &scope->call->status;
  Motion *motion = decoded;
  ShadowBody target;
  return command_validated(shadow_find_body(shadow, request->body, &target) &&
                           check_present(request->position, "position", status) &&
                           read_motion(request->position, request->orientation, request->velocity,
                                       request->angular_velocity, motion, status) &&
                           check_static_velocity(is_static(&target), motion, status) &&
                           placement_check(scope->world, shadow_body_properties(shadow, &target),
                                           "body", motion->position, status));
}

static void apply_teleport(const CommandScope *scope, const void *message, const void *decoded,
                           CommandResults *results) {
  const Pb(Teleport) *request = message;
  body_teleport(scope->sim, scope->world, command_body_id(results, request->body), decoded,
                request->orientation != NULL);
}

const CommandType teleport_command = {sizeof(Motion), validate_teleport, apply_teleport, NULL};

static Progress validate_set_velocity(const CommandScope *scope, Shadow *shadow,
                                      const void *message, void *decoded) {
  const Pb(SetVelocity) *request = message;
  Status *status = &scope->call->status;
  Motion *motion = decoded;
  ShadowBody target;
  return command_validated(
      shadow_find_body(shadow, request->body, &target) &&
      read_motion(NULL, NULL, request->velocity, request->angular_velocity, motion, status) &&
      check_static_velocity(is_static(&target), motion, status));
}

static void apply_set_velocity(const CommandScope *scope, const void *message, const void *decoded,
                               CommandResults *results) {
  const Pb(SetVelocity) *request = message;
  const Motion *motion = decoded;
  uint64_t id = command_body_id(results, request->body);
  if (request->velocity != NULL) {
    body_set_velocity(scope->sim, scope->world, id, motion->velocity, false);
  }
  if (request->angular_velocity != NULL) {
    body_set_velocity(scope->sim, scope->world, id, motion->angular_velocity, true);
  }
}

const CommandType set_velocity_command = {sizeof(Motion), validate_set_velocity, apply_set_velocity,
                                          NULL};

typedef struct DecodedImpulse {
  Force impulse;
  Point point;
} DecodedImpulse;

static Progress validate_add_impulse(const CommandScope *scope, Shadow *shadow, const void *message,
                                     void *decoded) {
  const Pb(AddImpulse) *request = message;
  DecodedImpulse *command = decoded;
  Status *status = &scope->call->status;
  ShadowBody target;
  Force *impulse = &command->impulse;
  *impulse = make_force(request->point, request->local);
  bool ok =
      shadow_find_body(shadow, request->body, &target) &&
      check_dynamic(&target, "pushed", status) &&
      read_vector(request->impulse, "impulse", -max_force, max_force, &impulse->linear, status) &&
      read_vector(request->angular_impulse, "angular_impulse", -max_force, max_force,
                  &impulse->angular, status) &&
      read_point(request->point, "point", -MAX_COORDINATE, MAX_COORDINATE, &command->point, status);
  impulse->point = vector_of_point(command->point);
  return command_validated(ok);
}

static void apply_add_impulse(const CommandScope *scope, const void *message, const void *decoded,
                              CommandResults *results) {
  const Pb(AddImpulse) *request = message;
  const DecodedImpulse *command = decoded;
  body_add_impulse(scope->sim, scope->world, command_body_id(results, request->body),
                   command->impulse, command->point);
}

const CommandType add_impulse_command = {sizeof(DecodedImpulse), validate_add_impulse,
                                         apply_add_impulse, NULL};

static Progress validate_set_force(const CommandScope *scope, Shadow *shadow, const void *message,
                                   void *decoded) {
  const Pb(SetForce) *request = message;
  Status *status = &scope->call->status;
  Force *force = decoded;
  ShadowBody target;
  *force = make_force(request->point, request->local);
  force->ticks = request->ticks;
  return command_validated(
      shadow_find_body(shadow, request->body, &target) &&
      check_dynamic(&target, "pushed", status) &&
      read_vector(request->force, "force", -max_force, max_force, &force->linear, status) &&
      read_vector(request->torque, "torque", -max_force, max_force, &force->angular, status) &&
      read_vector(request->point, "point", -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE, &force->point, status));
}

static void apply_set_force(const CommandScope *scope, const void *message, const void *decoded,
                            CommandResults *results) {
  const Pb(SetForce) *request = message;
  body_set_force(scope->sim, scope->world, command_body_id(results, request->body),
                 *(const Force *)decoded);
}

const CommandType set_force_command = {sizeof(Force), validate_set_force, apply_set_force, NULL};

static Progress validate_explode(const CommandScope *scope, Shadow *shadow, const void *message,
                                 void *decoded) {
  (void)shadow;
  const Pb(Explode) *request = message;
  Status *status = &scope->call->status;
  Point center = {0};
  if (!check_present(request->position, "position", status) ||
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
  *(Explosion *)decoded = (Explosion){.layers = request->layers,
                                      .position = position_of_point(center),
                                      .radius = (float)request->radius,
                                      .impulse = (float)request->impulse,
                                      .speed = (float)request->speed};
  return PROGRESS_DONE;
}

static void apply_explode(const CommandScope *scope, const void *message, const void *decoded,
                          CommandResults *results) {
  (void)message;
  (void)results;
  body_explode(scope->sim, scope->world, *(const Explosion *)decoded);
}

const CommandType explode_command = {sizeof(Explosion), validate_explode, apply_explode, NULL};

typedef struct DecodedSettings {
  uint32_t filter_bits;
  uint32_t locks;
} DecodedSettings;

static Progress validate_configure_body(const CommandScope *scope, Shadow *shadow,
                                        const void *message, void *decoded) {
  const Pb(ConfigureBody) *request = message;
  Status *status = &scope->call->status;
  DecodedSettings *settings = decoded;
  ShadowBody target;
  return command_validated(shadow_find_body(shadow, request->body, &target) &&
                           check_lifetime(request->lifetime, status) &&
                           check_threshold(request->contact_threshold, status) &&
                           read_filter(request->collision, &settings->filter_bits, status) &&
                           read_locks(request->locks, &settings->locks, status) &&
                           (settings->locks == 0 || check_dynamic(&target, "locked", status)) &&
                           (!request->frozen || check_dynamic(&target, "frozen", status)));
}

static void apply_configure_body(const CommandScope *scope, const void *message,
                                 const void *decoded, CommandResults *results) {
  const Pb(ConfigureBody) *request = message;
  const DecodedSettings *settings = decoded;
  uint64_t id = command_body_id(results, request->body);
  if (request->has_tag) {
    body_set_tag(scope->world, id, request->tag);
  }
  if (request->has_lifetime) {
    body_set_lifetime(scope->world, id, request->lifetime);
  }
  if (request->collision != NULL) {
    body_set_filter(scope->sim, scope->world, id, settings->filter_bits);
  }
  if (request->has_contact_threshold) {
    body_set_threshold(scope->sim, scope->world, id, request->contact_threshold);
  }
  if (request->locks != NULL) {
    body_set_locks(scope->sim, scope->world, id, settings->locks);
  }
  if (request->has_frozen) {
    body_set_frozen(scope->sim, scope->world, id, request->frozen);
  }
}

const CommandType configure_body_command = {sizeof(DecodedSettings), validate_configure_body,
                                            apply_configure_body, NULL};

static Progress validate_retune(const CommandScope *scope, Shadow *shadow, const void *message,
                                void *decoded) {
  const Pb(Retune) *request = message;
  Status *status = &scope->call->status;
  uint32_t *model = decoded;
  const World *world = scope->world;
  const char *name = request->model != NULL ? request->model : "";
  ShadowBody target;
  if (!shadow_find_vehicle(shadow, request->body, &target) || !check_name(name, "model", status) ||
      !world_find_model(world, name, model, status)) {
    return PROGRESS_FAILED;
  }
  const BodyProperties *properties = &world->models[*model].properties;
  if ((properties->controller != target.controller &&
       !status_fail(status, STATUS_INVALID, "model", "\"%s\" is %s, and the vehicle is not", name,
                    controller_description(properties->controller))) ||
      !placement_check(world, properties, "model", world->low, status)) {
    return PROGRESS_FAILED;
  }
  shadow_retune(shadow, target, properties);
  return PROGRESS_DONE;
}

static void apply_retune(const CommandScope *scope, const void *message, const void *decoded,
                         CommandResults *results) {
  const Pb(Retune) *request = message;
  body_retune(scope->sim, scope->world, command_body_id(results, request->body),
              *(const uint32_t *)decoded);
}

const CommandType retune_command = {sizeof(uint32_t), validate_retune, apply_retune, NULL};
