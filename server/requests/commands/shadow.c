#include "server/requests/commands/shadow.h"

#include <inttypes.h>

#include "server/session/permissions.h"

static ShadowBody *find_stored(const Shadow *shadow, uint64_t id) {
  if (is_spawn_number(id)) {
    return id <= shadow->bodies.spawns ? (ShadowBody *)shadow->spawned.data + id - 1 : NULL;
  }
  uint32_t index = id != 0 ? hash_map_get(&shadow->changed_indices, id) : HASH_MAP_NONE;
  return index != HASH_MAP_NONE ? (ShadowBody *)shadow->changed.data + index : NULL;
}

bool shadow_find_body(const Shadow *shadow, uint64_t id, ShadowBody *body) {
  Status *status = &shadow->call->status;
  const ShadowBody *stored = find_stored(shadow, id);
  if (stored != NULL) {
    *body = *stored;
    return !stored->is_removed || status_fail(status, STATUS_NOT_FOUND, "body",
                                              "an earlier command removes body %" PRIu64, id);
  }
  if (shadow->is_batch && is_spawn_number(id)) {
    return status_fail(status, STATUS_NOT_FOUND, "body",
                       "%" PRIu64
                       " stands for a body of this batch, whose earlier commands spawn %u",
                       id, shadow->bodies.spawns);
  }
  if (!permission_check_body(shadow->call, shadow->world, id)) {
    return false;
  }
  const BodyRecord *record = body_record(shadow->world, id);
  *body =
      (ShadowBody){id, record->body_type, record->controller, .joint_count = record->joint_count};
  return true;
}

bool shadow_find_vehicle(const Shadow *shadow, uint64_t id, ShadowBody *body) {
  return shadow_find_body(shadow, id, body) &&
         (body->controller != CONTROLLER_NONE ||
          status_fail(&shadow->call->status, STATUS_INVALID, "body",
                      "body %" PRIu64 " is a prop, which has no controls or model", id));
}

const BodyProperties *shadow_body_properties(const Shadow *shadow, const ShadowBody *body) {
  const World *world = shadow->world;
  return body->properties_number > 0
             ? (const BodyProperties *)shadow->body_properties.data + body->properties_number - 1
             : &looks_find(&world->looks, body_record(world, body->id)->look)->properties;
}

void shadow_put_body(Shadow *shadow, const ShadowBody *body) {
  ShadowBody *stored = find_stored(shadow, body->id);
  if (stored == NULL) {
    hash_map_put(&shadow->changed_indices, body->id, shadow->changed_indices.count);
    stored = (ShadowBody *)bytes_extend(&shadow->changed, sizeof *stored);
  }
  *stored = *body;
}

static void set_properties(Shadow *shadow, ShadowBody *body, const BodyProperties *properties) {
  bytes_append(&shadow->body_properties, properties, sizeof *properties);
  body->body_type = properties->body_type;
  body->controller = properties->controller;
  body->properties_number = (uint32_t)(shadow->body_properties.size / sizeof *properties);
}

void shadow_spawn(Shadow *shadow, const BodyProperties *properties, uint32_t count) {
  ShadowBody body = {0};
  set_properties(shadow, &body, properties);
  for (uint32_t i = 0; i < count; i++) {
    body.id = ++shadow->bodies.spawns;
    bytes_append(&shadow->spawned, &body, sizeof body);
  }
  shadow->bodies.bodies += count;
  shadow->bodies.controlled[properties->controller] += count;
}

void shadow_retune(Shadow *shadow, ShadowBody body, const BodyProperties *properties) {
  set_properties(shadow, &body, properties);
  shadow_put_body(shadow, &body);
}

void shadow_remove_joint(Shadow *shadow, const JointEntry *joint) {
  hash_map_put(&shadow->removed_joints, joint->id, 0);
  shadow->joints--;
  ShadowBody end = {0};
  for (int side = 0; side < 2; side++) {
    if (joint->bodies[side] != 0 && shadow_find_body(shadow, joint->bodies[side], &end)) {
      end.joint_count--;
      shadow_put_body(shadow, &end);
    }
  }
}

// Joints that the batch itself has added to the body still count against the limit.
void shadow_remove_body(Shadow *shadow, const Sim *sim, ShadowBody body) {
  uint32_t link = is_spawn_number(body.id) ? 0 : body_record(shadow->world, body.id)->first_joint;
  for (; link != 0; link = *joint_next(sim, link)) {
    const JointEntry *joint = &sim->joints[joint_link_index(link)];
    if (hash_map_get(&shadow->removed_joints, joint->id) == HASH_MAP_NONE) {
      shadow_remove_joint(shadow, joint);
    }
  }
  body.is_removed = true;
  shadow_put_body(shadow, &body);
  shadow->bodies.bodies--;
}

void shadow_deinit(Shadow *shadow) {
  bytes_free(&shadow->spawned);
  bytes_free(&shadow->changed);
  hash_map_free(&shadow->changed_indices);
  bytes_free(&shadow->body_properties);
  hash_map_free(&shadow->removed_joints);
  hash_map_free(&shadow->removed_triggers);
  hash_map_free(&shadow->new_tiles);
}
