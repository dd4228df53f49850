#include "sim/looks.h"

#include <stdlib.h>

enum { TRAIT_WORDS = 7 };

// What tells one look from another. A mesh goes by its collider, since its address may change.
static void list_traits(const Solid *solid, const Collider *collider, uint32_t model,
                        uint32_t *traits) {
  const float sizes[] = {solid->hull.extent.x, solid->hull.extent.y, solid->hull.extent.z,
                         solid->grid.voxel_size};
  uint64_t mesh = (uintptr_t)collider;
  traits[0] = model << 16U | solid->traits << 12U | solid->role << 8U | solid->form;
  memcpy(traits + 1, &mesh, sizeof mesh);
  memcpy(traits + 3, sizes, sizeof sizes);
}

// Returns the number of an equal look, or TABLE_NONE and a digest that none has.
static uint32_t find_equal(const Looks *looks, const Solid *solid, const Collider *collider,
                           uint32_t model, uint64_t *digest) {
  uint32_t traits[TRAIT_WORDS];
  list_traits(solid, collider, model, traits);
  *digest = 0;
  for (size_t i = 0; i < TRAIT_WORDS; i++) {
    *digest = table_mix(*digest ^ traits[i]);
  }
  uint32_t number = 0;
  for (*digest |= 1U; (number = table_get(&looks->numbers, *digest)) != TABLE_NONE; *digest += 2) {
    const Look *look = looks_find(looks, number);
    uint32_t others[TRAIT_WORDS];
    list_traits(&look->solid, look->collider, look->model, others);
    if (memcmp(traits, others, sizeof traits) == 0) {
      break;
    }
  }
  return number;
}

uint32_t looks_hold(Looks *looks, const Solid *solid, Collider *collider, uint32_t model) {
  uint64_t digest = 0;
  uint32_t number = find_equal(looks, solid, collider, model, &digest);
  if (number == TABLE_NONE) {
    if (looks->count == looks->room) {
      looks->room = 2 * looks->room + 4;
      looks->all = memory_resize(looks->all, looks->room, sizeof *looks->all);
    }
    number = ++looks->last_number;
    table_put(&looks->numbers, digest, number);
    table_put(&looks->places, number, looks->count);
    looks->all[looks->count++] = (Look){number, 0, digest, *solid, collider, model};
    collider_retain(collider);
  }
  looks->all[table_get(&looks->places, number)].users++;
  return number;
}

void looks_release(Sim *sim, Looks *looks, uint32_t number) {
  uint32_t place = table_get(&looks->places, number);
  Look *look = &looks->all[place];
  if (--look->users > 0) {
    return;
  }
  collider_release(sim, look->collider);
  table_remove(&looks->numbers, look->digest);
  *look = looks->all[--looks->count];
  table_put(&looks->places, look->number, place);
  table_remove(&looks->places, number);
}

const Look *looks_find(const Looks *looks, uint32_t number) {
  uint32_t place = table_get(&looks->places, number);
  return place != TABLE_NONE ? &looks->all[place] : NULL;
}

void looks_deinit(Looks *looks) {
  free(looks->all);
  table_free(&looks->places);
  table_free(&looks->numbers);
}
