#include <criterion/criterion.h>

#include "net/seal.h"
#include "tests/support/random.h"

enum { COUNT = 600, SIZE = SEAL_OVERHEAD + sizeof(uint32_t) };

static Seal out, in;
static uint8_t datagrams[COUNT][SIZE];

static void set_up(void) {
  const uint8_t key[32] = {7};
  seal_init(&out, 5, key, true);
  seal_init(&in, 5, key, false);
  for (uint32_t i = 0; i < COUNT; i++) {
    cr_assert(seal_close(&out, (const uint8_t *)&i, sizeof i, datagrams[i]));
  }
}

static void tear_down(void) {
  seal_deinit(&out);
  seal_deinit(&in);
}

TestSuite(seal, .init = set_up, .fini = tear_down);

Test(seal, in_any_order_a_datagram_opens_once_if_it_is_under_64_behind) {
  bool opened[COUNT] = {false};
  int newest = -1;
  Random random = random_seeded(2);
  for (int step = 0; step < 3 * COUNT; step++) {
    int number = max_int(step / 3 - (int)random_between(&random, 0, 90), 0);
    uint32_t content = 0;
    Opening opening = seal_open(&in, datagrams[number], SIZE, (uint8_t *)&content);
    bool is_new = !opened[number] && newest - number < 64;
    cr_assert_eq(opening, !is_new           ? OPENING_REFUSED
                          : number > newest ? OPENING_NEWEST
                                            : OPENING_LATE);
    cr_assert(!is_new || content == (uint32_t)number);
    opened[number] = opened[number] || is_new;
    newest = max_int(newest, number);
  }
}

Test(seal, no_bit_can_be_changed_and_a_forgery_does_not_move_the_window) {
  uint8_t content[SIZE];
  for (size_t bit = 0; bit < (size_t)SIZE * 8; bit++) {
    datagrams[0][bit / 8] ^= 1U << bit % 8;
    cr_assert_eq(seal_open(&in, datagrams[0], SIZE, content), OPENING_REFUSED);
    datagrams[0][bit / 8] ^= 1U << bit % 8;
  }
  cr_assert_eq(seal_open(&in, datagrams[0], SIZE - 1, content), OPENING_REFUSED);
  cr_assert_eq(seal_open(&in, datagrams[0], SIZE, content), OPENING_NEWEST);
}

Test(seal, a_counter_is_never_used_twice) {
  out.counter = UINT32_MAX - 1;
  cr_assert(seal_close(&out, (const uint8_t *)"last", 4, datagrams[0]));
  cr_assert_not(seal_close(&out, (const uint8_t *)"more", 4, datagrams[0]));
}
