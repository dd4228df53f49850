// The commands that spawn and drive ragdolls.
#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"
#include "server/requests/commands/joint_desc.h"
#include "server/requests/commands/spawn_desc.h"
#include "server/sim/queries/placement.h"
#include "server/sim/ragdoll_model.h"
#include "server/state/shape_values.h"

typedef struct DecodedRagdoll {
  Ragdoll ragdoll;
  Motion *motions; // before any is put on the ground
} DecodedRagdoll;

static RagdollPart *allocate_parts(const CommandScope *scope, size_t count) {
  return arena_allocate(scope->arena, count * sizeof(RagdollPart));
}

// ---- The skeleton

// Refuses the first of some fields that is given.
typedef struct UnwantedField {
  const char *name;
  bool is_given;
} UnwantedField;

static bool check_unwanted(const UnwantedField *fields, size_t count, const char *reason,
                           Status *status) {
  for (size_t i = 0; i < count; i++) {
    if (fields[i].is_given) {
      return status_fail(status, STATUS_INVALID, fields[i].name, "leave it out: %s", reason);
    }
  }
  return true;
}

static bool read_model(const CommandScope *scope, const Pb(SpawnRagdoll) * request,
                       Ragdoll *ragdoll) {
  Status *status = &scope->call->status;
  if (request->kind_case == PB(SPAWN_RAGDOLL__KIND_MODEL) &&
      strcmp(request->model, RAGDOLL_MODEL_NAME) != 0) {
    return status_fail(status, STATUS_NOT_FOUND, "model",
                       "\"%s\" is not built in; give \"" RAGDOLL_MODEL_NAME "\" or a `skeleton`",
                       request->model);
  }
  if (!status_check_range(status, "scale", request->scale, 0.1, 100) ||
      (request->has_mass && !status_check_range(status, "mass", request->mass, 1e-3, 1e9))) {
    return false;
  }
  *ragdoll =
      ragdoll_model(request->scale,
                    request->has_mass ? request->mass : RAGDOLL_MODEL_MASS * pow(request->scale, 3),
                    allocate_parts(scope, RAGDOLL_MODEL_PARTS));
  return true;
}

static uint32_t find_part(const Ragdoll *ragdoll, const char *name) {
  uint32_t index = 0;
  while (index < ragdoll->count && strcmp(ragdoll->parts[index].name, name) != 0) {
    index++;
  }
  return index;
}

static bool read_part_joint(const Pb(AddJoint) * joint, RagdollPart *part, Status *status) {
  const UnwantedField unwanted[] = {{"world", joint->world != 0},
                                    {"body", joint->body != 0},
                                    {"other", joint->other != 0},
                                    {"other_anchor", joint->other_anchor != NULL},
                                    {"local", joint->local != 0}};
  Pb(AddJoint__KindCase) kind = joint->kind_case;
  return check_unwanted(unwanted, COUNT_OF(unwanted), "it joins a part to its parent", status) &&
         (kind == PB(ADD_JOINT__KIND_FIXED) || kind == PB(ADD_JOINT__KIND_BALL) ||
          kind == PB(ADD_JOINT__KIND_HINGE) ||
          status_fail(status, STATUS_INVALID, "", "it needs `fixed`, `ball` or `hinge`")) &&
         check_present(joint->anchor, "anchor", status) &&
         read_point(joint->anchor, "anchor", -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE, &part->anchor,
                    status) &&
         joint_desc_read(joint, &part->joint, status);
}

// `ragdoll` has the earlier parts.
static bool read_link(const Pb(SkeletonPart) * message, const Ragdoll *ragdoll, RagdollPart *part,
                      Status *status) {
  if (!check_name(part->name, "name", status)) {
    return false;
  }
  if (find_part(ragdoll, part->name) < ragdoll->count) {
    return status_fail(status, STATUS_EXISTS, "name", "a part named \"%s\" exists", part->name);
  }
  if (ragdoll->count == 0) {
    const UnwantedField unwanted[] = {{"parent", message->parent != NULL},
                                      {"joint", message->joint != NULL}};
    return check_unwanted(unwanted, COUNT_OF(unwanted), "the first part is the root", status);
  }
  if (!check_present(message->parent, "parent", status) ||
      !check_present(message->joint, "joint", status)) {
    return false;
  }
  part->parent = find_part(ragdoll, message->parent);
  if (part->parent == ragdoll->count) {
    return status_fail(status, STATUS_NOT_FOUND, "parent", "no earlier part is named \"%s\"",
                       message->parent);
  }
  const BodyProperties *parent = &ragdoll->parts[part->parent].def.properties;
  return (part->def.properties.body_type == BODY_DYNAMIC || parent->body_type == BODY_DYNAMIC ||
          status_fail(status, STATUS_INVALID, "joint", "it could move neither of its ends")) &&
         (read_part_joint(message->joint, part, status) || status_nest(status, "joint"));
}

static Progress read_part_prop(const CommandScope *scope, const Pb(SpawnProp) * prop,
                               RagdollPart *part) {
  Status *status = &scope->call->status;
  const UnwantedField unwanted[] = {{"world", prop->world != 0},
                                    {"on_ground", prop->on_ground != 0},
                                    {"velocity", prop->velocity != NULL},
                                    {"angular_velocity", prop->angular_velocity != NULL}};
  if (!check_unwanted(unwanted, COUNT_OF(unwanted), "the whole ragdoll takes it", status)) {
    return PROGRESS_FAILED;
  }
  SpawnDesc desc = {0};
  Progress progress = spawn_read_prop(scope->server, scope->call, scope->world, prop, &desc);
  call_keep_mesh(scope->sim, scope->call);
  part->def = desc.def;
  part->position = desc.motion.position;
  part->orientation = desc.motion.orientation;
  return progress;
}

static Progress read_part(const CommandScope *scope, const Pb(SkeletonPart) * message,
                          Ragdoll *ragdoll) {
  Status *status = &scope->call->status;
  RagdollPart *part = &ragdoll->parts[ragdoll->count];
  *part = (RagdollPart){.name = message->name != NULL ? message->name : ""};
  if (!check_present(message->prop, "prop", status)) {
    return PROGRESS_FAILED;
  }
  Progress progress = read_part_prop(scope, message->prop, part);
  if (progress == PROGRESS_FAILED) {
    status_nest(status, "prop");
  }
  return progress == PROGRESS_DONE ? command_validated(read_link(message, ragdoll, part, status))
                                   : progress;
}

static Progress read_skeleton(const CommandScope *scope, const Pb(SpawnRagdoll) * request,
                              Ragdoll *ragdoll) {
  Status *status = &scope->call->status;
  const Pb(Skeleton) *skeleton = request->skeleton;
  const UnwantedField unwanted[] = {{"scale", request->scale != 1}, {"mass", request->has_mass}};
  if (!check_unwanted(unwanted, COUNT_OF(unwanted), "each part of a skeleton has its own",
                      status) ||
      !status_check_range(status, "skeleton.parts", (double)skeleton->n_parts, 1,
                          RAGDOLL_MAX_PARTS)) {
    return PROGRESS_FAILED;
  }
  ragdoll->parts = allocate_parts(scope, skeleton->n_parts);
  for (; ragdoll->count < skeleton->n_parts; ragdoll->count++) {
    Progress progress = read_part(scope, skeleton->parts[ragdoll->count], ragdoll);
    if (progress == PROGRESS_FAILED) {
      status_nest(status, "skeleton.parts[%u]", ragdoll->count);
    }
    if (progress != PROGRESS_DONE) {
      return progress;
    }
  }
  ragdoll->is_precise = skeleton->has_precise ? skeleton->precise : !ragdoll_suits_sweeps(ragdoll);
  return PROGRESS_DONE;
}

// ---- Spawning

static bool read_shared_settings(const Pb(SpawnRagdoll) * request, Ragdoll *ragdoll,
                                 Status *status) {
  uint32_t filter_bits = FILTER_DEFAULT;
  if (!check_lifetime(request->lifetime, status) ||
      !check_threshold(request->contact_threshold, status) ||
      !read_filter(request->collision, &filter_bits, status)) {
    return false;
  }
  for (uint32_t i = 0; i < ragdoll->count; i++) {
    BodyDef *def = &ragdoll->parts[i].def;
    BodyProperties *properties = &def->properties;
    def->tag = def->tag != 0 ? def->tag : request->tag;
    def->lifetime = def->lifetime != 0 ? def->lifetime : request->lifetime;
    if (properties->contact_threshold == 0) {
      properties->contact_threshold = request->contact_threshold;
    }
    if (request->kind_case != PB(SPAWN_RAGDOLL__KIND_SKELETON) ||
        request->skeleton->parts[i]->prop->collision == NULL) {
      properties->filter_bits = filter_bits;
    }
  }
  return true;
}

// Fills all of `pose`, with no rotation past the end of the messages.
static bool read_pose(Pb(Quat) *const *messages, size_t count, Quat *pose, Status *status) {
  if (count > RAGDOLL_MAX_PARTS) {
    return status_fail(status, STATUS_TOO_LARGE, "pose", "%zu rotations are over the limit of %u",
                       count, RAGDOLL_MAX_PARTS);
  }
  for (size_t i = 0; i < RAGDOLL_MAX_PARTS; i++) {
    pose[i] = (Quat){.w = 1};
    if (i < count && !read_rotation(messages[i], "pose", &pose[i], status)) {
      status->field[0] = '\0';
      return status_nest(status, "pose[%zu]", i);
    }
  }
  return true;
}

// Finds how far the whole ragdoll must rise for no part to be under the terrain.
static bool find_lift(const World *world, const DecodedRagdoll *spawn, double *lift,
                      Status *status) {
  *lift = -INFINITY;
  for (uint32_t i = 0; i < spawn->ragdoll.count; i++) {
    Motion rested = spawn->motions[i];
    if (!placement_rest_prop(world, &spawn->ragdoll.parts[i].def.properties, &rested, status)) {
      return false;
    }
    *lift = fmax(*lift, rested.position.y - spawn->motions[i].position.y);
  }
  return true;
}

static bool place(const CommandScope *scope, const Pb(SpawnRagdoll) * request,
                  DecodedRagdoll *spawn) {
  Status *status = &scope->call->status;
  const Ragdoll *ragdoll = &spawn->ragdoll;
  Motion whole;
  Quat pose[RAGDOLL_MAX_PARTS];
  if (!read_motion(request->position, request->orientation, request->velocity,
                   request->angular_velocity, &whole, status) ||
      !read_pose(request->pose, request->n_pose, pose, status)) {
    return false;
  }
  if (request->n_pose != 0 && request->n_pose != ragdoll->count) {
    return status_fail(status, STATUS_INVALID, "pose", "it has %zu rotations for %u parts",
                       request->n_pose, ragdoll->count);
  }
  spawn->motions = arena_allocate(scope->arena, ragdoll->count * sizeof(Motion));
  ragdoll_place(ragdoll, &whole, request->n_pose > 0 ? pose : NULL, spawn->motions);
  double lift = 0;
  bool ok = !request->on_ground || find_lift(scope->world, spawn, &lift, status);
  for (uint32_t i = 0; ok && i < ragdoll->count; i++) {
    ok = placement_check(scope->world, &ragdoll->parts[i].def.properties, "skeleton",
                         point_add_scaled(spawn->motions[i].position, (Point){0, 1, 0}, lift),
                         status);
  }
  return ok;
}

static bool reserve_room(const CommandScope *scope, Shadow *shadow, const Ragdoll *ragdoll) {
  Status *status = &scope->call->status;
  uint32_t joint_counts[RAGDOLL_MAX_PARTS] = {0};
  for (uint32_t i = 1; i < ragdoll->count; i++) {
    joint_counts[i]++;
    joint_counts[ragdoll->parts[i].parent]++;
  }
  for (uint32_t i = 0; i < ragdoll->count; i++) {
    const RagdollPart *part = &ragdoll->parts[i];
    if (joint_counts[i] > BODY_MAX_JOINTS) {
      return status_fail(status, STATUS_FULL, "skeleton.parts",
                         "\"%s\" would have %u joints, over the limit of %d", part->name,
                         joint_counts[i], BODY_MAX_JOINTS);
    }
    ShadowBody body;
    shadow_spawn(shadow, &part->def.properties, 1);
    shadow_find_body(shadow, shadow->bodies.spawns, &body);
    body.joint_count = joint_counts[i];
    shadow_put_body(shadow, &body);
  }
  shadow->joints += ragdoll->count - 1;
  return body_reserve_room(scope->sim, scope->world, shadow->bodies, status) &&
         joint_check_room(scope->sim, scope->world, shadow->joints, status);
}

static Progress validate_spawn_ragdoll(const CommandScope *scope, Shadow *shadow,
                                       const void *message, void *decoded) {
  const Pb(SpawnRagdoll) *request = message;
  DecodedRagdoll *spawn = decoded;
  Progress progress = request->kind_case == PB(SPAWN_RAGDOLL__KIND_SKELETON)
                          ? read_skeleton(scope, request, &spawn->ragdoll)
                          : command_validated(read_model(scope, request, &spawn->ragdoll));
  if (progress != PROGRESS_DONE) {
    return progress;
  }
  return command_validated(read_shared_settings(request, &spawn->ragdoll, &scope->call->status) &&
                           place(scope, request, spawn) &&
                           reserve_room(scope, shadow, &spawn->ragdoll));
}

static void apply_spawn_ragdoll(const CommandScope *scope, const void *message, const void *decoded,
                                CommandResults *results) {
  const Pb(SpawnRagdoll) *request = message;
  const DecodedRagdoll *spawn = decoded;
  uint32_t count = spawn->ragdoll.count;
  // An earlier command may have edited the terrain.
  double lift = 0;
  if (request->on_ground) {
    find_lift(scope->world, spawn, &lift, &scope->call->status);
  }
  Motion motions[RAGDOLL_MAX_PARTS];
  for (uint32_t i = 0; i < count; i++) {
    motions[i] = spawn->motions[i];
    motions[i].position.y += lift;
  }
  uint64_t bodies[RAGDOLL_MAX_PARTS];
  uint32_t joints[RAGDOLL_MAX_PARTS];
  ragdoll_spawn(scope->sim, scope->world, &spawn->ragdoll, motions, bodies, joints);
  bytes_append(&results->bodies, bodies, count * sizeof *bodies);
  bytes_append(&results->joints, joints, (count - 1) * sizeof *joints);
}

static void reply_spawned_ragdoll(const CommandScope *scope, const CommandResults *results) {
  const Pb(SpawnRagdoll) *request = scope->call->request->spawn_ragdoll;
  char *names[RAGDOLL_MAX_PARTS];
  Pb(SpawnedRagdoll) spawned = PB(SPAWNED_RAGDOLL__INIT);
  spawned.bodies = (uint64_t *)results->bodies.data;
  spawned.n_bodies = spawned.n_names = results->bodies.size / sizeof *spawned.bodies;
  spawned.joints = (uint32_t *)results->joints.data;
  spawned.n_joints = spawned.n_bodies - 1;
  spawned.names = names;
  for (uint32_t i = 0; i < spawned.n_names; i++) {
    names[i] = request->kind_case == PB(SPAWN_RAGDOLL__KIND_SKELETON)
                   ? request->skeleton->parts[i]->name
                   : (char *)ragdoll_model_part_name(i);
  }
  spawned.has_tick = true;
  spawned.tick = scope->world->tick;
  SERVER_MESSAGE(message, SPAWNED_RAGDOLL, spawned_ragdoll, &spawned);
  call_reply(scope->call, &message);
}

const CommandType spawn_ragdoll_command = {sizeof(DecodedRagdoll), validate_spawn_ragdoll,
                                           apply_spawn_ragdoll, reply_spawned_ragdoll};

// ---- Driving

static bool read_torques(const Pb(DriveRagdoll) * request, float *torques, Status *status) {
  if (!status_check_range(status, "max_torque", request->max_torque, 0, JOINT_MAX_LOAD)) {
    return false;
  }
  if (request->n_max_torques > RAGDOLL_MAX_PARTS) {
    return status_fail(status, STATUS_TOO_LARGE, "max_torques", "%zu are over the limit of %u",
                       request->n_max_torques, RAGDOLL_MAX_PARTS);
  }
  for (size_t i = 0; i < RAGDOLL_MAX_PARTS; i++) {
    double torque = i < request->n_max_torques ? request->max_torques[i] : request->max_torque;
    torques[i] = (float)torque;
    if (!status_check_range(status, "", torque, 0, JOINT_MAX_LOAD)) {
      return status_nest(status, "max_torques[%zu]", i);
    }
  }
  return true;
}

static Progress validate_drive_ragdoll(const CommandScope *scope, Shadow *shadow,
                                       const void *message, void *decoded) {
  const Pb(DriveRagdoll) *request = message;
  Status *status = &scope->call->status;
  RagdollDrive *drive = decoded;
  ShadowBody body;
  drive->speed = request->has_speed ? (float)request->speed : MAX_ANGULAR_SPEED;
  return command_validated(
      shadow_find_body(shadow, request->body, &body) &&
      read_pose(request->pose, request->n_pose, drive->pose, status) &&
      read_torques(request, drive->max_torques, status) &&
      status_check_range(status, "speed", request->speed, 0, MAX_ANGULAR_SPEED));
}

static void apply_drive_ragdoll(const CommandScope *scope, const void *message, const void *decoded,
                                CommandResults *results) {
  const Pb(DriveRagdoll) *request = message;
  ragdoll_drive(scope->sim, scope->world, command_body_id(results, request->body), decoded);
}

const CommandType drive_ragdoll_command = {sizeof(RagdollDrive), validate_drive_ragdoll,
                                           apply_drive_ragdoll, NULL};
