#include "clients/c/core/scene/look_cache.h"

#include <stdio.h>

#include "clients/c/core/protocol_error.h"
#include "clients/c/core/replication/interpolation.h"

static uint32_t count_of(const LookCache *looks) { return (uint32_t)looks->all.count; }

static CachedLook *look_at(const LookCache *looks, uint32_t index) {
  return index != HASH_MAP_NONE ? looks->all.items + index : NULL;
}

static CachedLook *find(const LookCache *looks, uint32_t number) {
  return look_at(looks, hash_map_get(&looks->indices, number + 1ULL));
}

const CachedLook *look_cache_find(const LookCache *looks, uint32_t number) {
  return find(looks, number);
}

void look_cache_free(LookCache *looks) {
  array_free(&looks->all);
  hash_map_free(&looks->indices);
}

void look_cache_want(LookCache *looks, uint32_t number, double now) {
  CachedLook *cached = find(looks, number);
  if (cached == NULL) {
    hash_map_put(&looks->indices, number + 1ULL, count_of(looks));
    array_push(&looks->all, (CachedLook){.number = number});
    cached = look_at(looks, count_of(looks) - 1);
    looks->wanted_count++;
  }
  cached->used_at = now;
}

static void remove_look(LookCache *looks, uint32_t index) {
  uint32_t number = look_at(looks, index)->number;
  *look_at(looks, index) = *look_at(looks, count_of(looks) - 1);
  hash_map_put(&looks->indices, look_at(looks, index)->number + 1ULL, index);
  hash_map_remove(&looks->indices, number + 1ULL);
  looks->all.count--;
}

void look_cache_evict(LookCache *looks, const WorldMirror *mirror, double now, double before) {
  for (uint32_t index = 0; index < mirror_count(mirror); index++) {
    look_cache_want(looks, mirror_body(mirror, index)->look, now);
  }
  for (uint32_t index = count_of(looks); index-- > 0;) {
    if (look_at(looks, index)->stage > LOOK_REQUESTED && look_at(looks, index)->used_at < before) {
      remove_look(looks, index);
    }
  }
}

static void read_shape(const Pb(Shape) * shape, CachedLook *cached) {
  JounceLook *look = &cached->look;
  switch (shape != NULL ? shape->kind_case : PB(SHAPE__KIND__NOT_SET)) {
  case PB(SHAPE__KIND_BOX):
    look->shape = JOUNCE_SHAPE_BOX;
    look->size = public_vector(shape->box);
    break;
  case PB(SHAPE__KIND_SPHERE):
    look->shape = JOUNCE_SHAPE_SPHERE;
    look->size = public_point(point_scaled((Point){2, 2, 2}, shape->sphere->radius));
    break;
  case PB(SHAPE__KIND_CAPSULE):
    look->shape = JOUNCE_SHAPE_CAPSULE;
    look->size = (JounceVec3){2 * shape->capsule->radius, shape->capsule->height,
                              2 * shape->capsule->radius};
    break;
  case PB(SHAPE__KIND_CYLINDER):
    look->shape = JOUNCE_SHAPE_CYLINDER;
    look->size = (JounceVec3){2 * shape->cylinder->radius, shape->cylinder->height,
                              2 * shape->cylinder->radius};
    break;
  case PB(SHAPE__KIND_MESH):
    look->shape = JOUNCE_SHAPE_MESH;
    snprintf(cached->mesh, sizeof cached->mesh, "%s", shape->mesh);
    break;
  default:
    break;
  }
}

static void describe(CachedLook *cached, const Pb(Look) * look) {
  cached->stage = LOOK_DESCRIBED;
  cached->look = (JounceLook){.shape_origin = public_vector(look->shape_origin),
                              .center_of_mass = public_vector(look->center_of_mass),
                              .scale = look->scale,
                              .flags = (look->static_ ? JOUNCE_STATIC : 0) |
                                       (look->kinematic ? JOUNCE_KINEMATIC : 0)};
  read_shape(look->shape, cached);
  snprintf(cached->model, sizeof cached->model, "%s", look->model);
  cached->wheel_count = (uint32_t)look->n_wheels;
  for (size_t i = 0; i < look->n_wheels; i++) {
    const Pb(WheelLook) *wheel = look->wheels[i];
    cached->wheels[i] = (WheelMount){public_vector(wheel->hub), wheel->radius, wheel->travel,
                                     wheel->steer, wheel->width};
  }
}

bool look_cache_end_batch(LookCache *looks, const Pb(Looks) * reply, Status *status) {
  for (size_t i = 0; reply != NULL && i < reply->n_looks; i++) {
    const Pb(Look) *look = reply->looks[i];
    CachedLook *cached = find(looks, look->look);
    if (cached == NULL || cached->stage != LOOK_REQUESTED || look->n_wheels > JOUNCE_MAX_WHEELS) {
      return protocol_error(status, "a look was not asked for, or has too many wheels");
    }
    describe(cached, look);
  }
  // Any look that the reply lacks is removed. The next look_cache_evict wants it again if a body
  // still has it.
  for (uint32_t index = count_of(looks); index-- > 0;) {
    if (look_at(looks, index)->stage == LOOK_REQUESTED) {
      remove_look(looks, index);
    }
  }
  looks->requested_count = 0;
  return true;
}

uint32_t look_cache_begin_batch(LookCache *looks, uint32_t numbers[LOOK_CACHE_BATCH_LOOKS]) {
  for (uint32_t index = 0;
       index < count_of(looks) && looks->requested_count < LOOK_CACHE_BATCH_LOOKS; index++) {
    CachedLook *cached = look_at(looks, index);
    if (cached->stage == LOOK_WANTED) {
      cached->stage = LOOK_REQUESTED;
      numbers[looks->requested_count++] = cached->number;
    }
  }
  looks->wanted_count -= looks->requested_count;
  return looks->requested_count;
}

bool mesh_of_asset(StoredAsset *asset, JounceMesh *mesh, Status *status) {
  struct {
    uint32_t vertex_count, triangle_count, resolution, particles;
    JounceVec3 offset;
  } head = {0};
  const Bytes *content = &asset->content;
  memcpy(&head, content->data, content->size < sizeof head ? 0 : sizeof head);
  if (content->size != sizeof head + 12 * ((uint64_t)head.vertex_count + head.triangle_count)) {
    return protocol_error(status, "a mesh has the wrong size");
  }
  const uint32_t *words = (const uint32_t *)(content->data + sizeof head);
  *mesh = (JounceMesh){head.offset, (const float *)words, words + 3 * (size_t)head.vertex_count,
                       head.vertex_count, head.triangle_count};
  for (size_t i = 0; !asset->is_valid_mesh && i < 3 * (size_t)head.triangle_count; i++) {
    if (mesh->triangles[i] >= head.vertex_count) {
      return protocol_error(status, "a mesh has a triangle with no vertex");
    }
  }
  return asset->is_valid_mesh = true;
}

static bool refresh_mesh(ClientContext *context, CachedLook *cached, Status *status) {
  if (cached->asset == NULL &&
      (cached->asset = asset_store_want(&context->assets, cached->mesh, context->now)) == NULL) {
    return protocol_error(status, "a mesh's id is not a hash");
  }
  asset_store_keep(&context->assets, cached->asset, context->now);
  JounceMesh mesh;
  return cached->asset->stage != ASSET_COMPLETE || mesh_of_asset(cached->asset, &mesh, status);
}

bool look_cache_refresh(LookCache *looks, ClientContext *context, Status *status) {
  for (uint32_t index = 0; index < count_of(looks); index++) {
    CachedLook *cached = look_at(looks, index);
    if (cached->look.shape == JOUNCE_SHAPE_MESH &&
        (context->settings.flags & JOUNCE_NO_ASSETS) == 0 &&
        !refresh_mesh(context, cached, status)) {
      return false;
    }
    if (cached->stage == LOOK_DESCRIBED &&
        (cached->asset == NULL || cached->asset->stage == ASSET_COMPLETE)) {
      cached->stage = LOOK_READY;
      event_queue_push(&context->events,
                       (JounceEvent){.kind = JOUNCE_EVENT_LOOK, .number = cached->number});
    }
  }
  return true;
}
