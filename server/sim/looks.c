#include "server/sim/looks.h"

#include <stdlib.h>

enum { KEY_WORDS = 10 };

// Writes the key that tells one look from another. A mesh is identified by its collider, since its
// device address may change.
static void write_key(const BodyProperties *properties, const Collider *collider, uint32_t model,
                      uint32_t *key) {
  const float sizes[] = {properties->hull.extent.x,   properties->hull.extent.y,
                         properties->hull.extent.z,   properties->sdf.voxel_size,
                         properties->origin.x + 0.0f, properties->origin.y + 0.0f,
                         properties->origin.z + 0.0f};
  uint64_t mesh = (uintptr_t)collider;
  key[0] = model << 16U | properties->controller << 10U | properties->body_type << 8U |
           properties->shape_type;
  memcpy(key + 1, &mesh, sizeof mesh);
  memcpy(key + 3, sizes, sizeof sizes);
}

// Returns the number of an equal look. If there is none, returns HASH_MAP_NONE and sets `digest` to
// one that no look has.
static uint32_t find_equal(const WorldLooks *looks, const BodyProperties *properties,
                           const Collider *collider, uint32_t model, uint64_t *digest) {
  uint32_t key[KEY_WORDS];
  write_key(properties, collider, model, key);
  *digest = 0;
  for (size_t i = 0; i < KEY_WORDS; i++) {
    *digest = hash_mix(*digest ^ key[i]);
  }
  uint32_t number = 0;
  for (*digest |= 1U; (number = hash_map_get(&looks->numbers, *digest)) != HASH_MAP_NONE;
       *digest += 2) {
    const Look *look = looks_find(looks, number);
    uint32_t other_key[KEY_WORDS];
    write_key(&look->properties, look->collider, look->model, other_key);
    if (memcmp(key, other_key, sizeof key) == 0) {
      break;
    }
  }
  return number;
}

uint32_t looks_acquire(WorldLooks *looks, const BodyProperties *properties, Collider *collider,
                       uint32_t model) {
  uint64_t digest = 0;
  uint32_t number = find_equal(looks, properties, collider, model, &digest);
  if (number == HASH_MAP_NONE) {
    if (looks->count == looks->capacity) {
      looks->capacity = 2 * looks->capacity + 4;
      looks->all = memory_resize(looks->all, looks->capacity, sizeof *looks->all);
    }
    number = ++looks->last_number;
    hash_map_put(&looks->numbers, digest, number);
    hash_map_put(&looks->indices, number, looks->count);
    looks->all[looks->count++] = (Look){number, 0, digest, *properties, collider, model};
    collider_retain(collider);
  }
  looks->all[hash_map_get(&looks->indices, number)].users++;
  return number;
}

void looks_release(Sim *sim, WorldLooks *looks, uint32_t number) {
  uint32_t index = hash_map_get(&looks->indices, number);
  Look *look = &looks->all[index];
  if (--look->users > 0) {
    return;
  }
  collider_release(sim, look->collider);
  hash_map_remove(&looks->numbers, look->digest);
  *look = looks->all[--looks->count];
  hash_map_put(&looks->indices, look->number, index);
  hash_map_remove(&looks->indices, number);
}

const Look *looks_find(const WorldLooks *looks, uint32_t number) {
  uint32_t index = hash_map_get(&looks->indices, number);
  return index != HASH_MAP_NONE ? &looks->all[index] : NULL;
}

void looks_deinit(WorldLooks *looks) {
  free(looks->all);
  hash_map_free(&looks->indices);
  hash_map_free(&looks->numbers);
}
