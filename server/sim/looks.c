#include "sim/looks.h"

#include <stdlib.h>

enum { KEY_WORDS = 7 };

// Writes the key that tells one look from another. A mesh is identified by its collider, since its
// device address may change.
static void write_key(const Solid *properties, const Collider *collider, uint32_t model,
                        uint32_t *key) {
  const float sizes[] = {properties->hull.extent.x, properties->hull.extent.y, properties->hull.extent.z,
                         properties->grid.voxel_size};
  uint64_t mesh = (uintptr_t)collider;
  key[0] = model << 16U | properties->traits << 12U | properties->role << 8U | properties->form;
  memcpy(key + 1, &mesh, sizeof mesh);
  memcpy(key + 3, sizes, sizeof sizes);
}

// Returns the number of an equal look. If there is none, returns HASH_MAP_NONE and sets `digest` to
// one that no look has.
static uint32_t find_equal(const Looks *looks, const Solid *properties, const Collider *collider,
                           uint32_t model, uint64_t *digest) {
  uint32_t key[KEY_WORDS];
  write_key(properties, collider, model, key);
  *digest = 0;
  for (size_t i = 0; i < KEY_WORDS; i++) {
    *digest = table_mix(*digest ^ key[i]);
  }
  uint32_t number = 0;
  for (*digest |= 1U; (number = table_get(&looks->numbers, *digest)) != TABLE_NONE; *digest += 2) {
    const Look *look = looks_find(looks, number);
    uint32_t other_key[KEY_WORDS];
    write_key(&look->solid, look->collider, look->model, other_key);
    if (memcmp(key, other_key, sizeof key) == 0) {
      break;
    }
  }
  return number;
}

uint32_t looks_hold(Looks *looks, const Solid *properties, Collider *collider, uint32_t model) {
  uint64_t digest = 0;
  uint32_t number = find_equal(looks, properties, collider, model, &digest);
  if (number == TABLE_NONE) {
    if (looks->count == looks->room) {
      looks->room = 2 * looks->room + 4;
      looks->all = memory_resize(looks->all, looks->room, sizeof *looks->all);
    }
    number = ++looks->last_number;
    table_put(&looks->numbers, digest, number);
    table_put(&looks->places, number, looks->count);
    looks->all[looks->count++] = (Look){number, 0, digest, *properties, collider, model};
    collider_retain(collider);
  }
  looks->all[table_get(&looks->places, number)].users++;
  return number;
}

void looks_release(Sim *sim, Looks *looks, uint32_t number) {
  uint32_t index = table_get(&looks->places, number);
  Look *look = &looks->all[index];
  if (--look->users > 0) {
    return;
  }
  collider_release(sim, look->collider);
  table_remove(&looks->numbers, look->digest);
  *look = looks->all[--looks->count];
  table_put(&looks->places, look->number, index);
  table_remove(&looks->places, number);
}

const Look *looks_find(const Looks *looks, uint32_t number) {
  uint32_t index = table_get(&looks->places, number);
  return index != TABLE_NONE ? &looks->all[index] : NULL;
}

void looks_deinit(Looks *looks) {
  free(looks->all);
  table_free(&looks->places);
  table_free(&looks->numbers);
}
