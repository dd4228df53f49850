#include <criterion/criterion.h>

#include "common/base/hash_map.h"
#include "tests/support/random.h"

Test(hash_map, it_agrees_with_an_array_through_seeded_puts_and_removals) {
  enum { KEYS = 700 };
  uint32_t values[KEYS];
  memset(values, 0xff, sizeof values);
  HashMap map = {0};
  Random random = random_seeded(3);
  for (uint32_t step = 0; step < 40000; step++) {
    uint64_t key = (uint64_t)random_between(&random, 1, KEYS - 0.5f);
    // The map fills and drains by turns.
    if (random_between(&random, 0, 1) < (step / 5000 % 2 == 0 ? 0.9f : 0.1f)) {
      hash_map_put(&map, key << 24U, values[key] = step);
    } else {
      hash_map_remove(&map, key << 24U);
      values[key] = HASH_MAP_NONE;
    }
    uint32_t count = 0;
    for (uint64_t each = 0; step % 50 == 0 && each < KEYS; each++) {
      cr_assert_eq(hash_map_get(&map, each << 24U), values[each]);
      count += values[each] != HASH_MAP_NONE;
    }
    cr_assert(step % 50 != 0 || count == map.count);
  }
  hash_map_free(&map);
}
