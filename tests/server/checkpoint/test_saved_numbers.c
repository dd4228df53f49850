// Whatever bits the device leaves, a checkpoint of them can be restored.
#include <criterion/criterion.h>

#include "server/checkpoint/saved_numbers.h"
#include "shaders/physics/records/commands.h"
#include "tests/support/random.h"

static bool transfer_all(Transfer *transfer, Trigger *trigger, Pb(SavedTrigger) * saved) {
#define VECTOR(field, member, range)                                                               \
  transfer_vector(transfer, #field, FIELD_VALUE(trigger->member, range), (void *)&saved->field,    \
                  &saved->n_##field)
  VECTOR(metres, position.cell, RANGE(-1000, 1000));
  VECTOR(offset, position.offset, RANGE(-1, 1));
  VECTOR(orientation, orientation, ROTATION);
  VECTOR(half_size, extent, RANGE(-9, 9));
  transfer_number(transfer, "radius", FIELD_VALUE(trigger->radius, RANGE(1, 2)), &saved->radius);
  return !transfer->has_failed;
}

static Trigger save_and_restore(Trigger trigger) {
  Pb(SavedTrigger) saved = PB(SAVED_TRIGGER__INIT);
  transfer_all(&(Transfer){0}, &trigger, &saved);
  uint8_t packed[256];
  size_t size = jounce__v1__saved_trigger__pack(&saved, packed);
  Pb(SavedTrigger) *read = jounce__v1__saved_trigger__unpack(NULL, size, packed);
  Trigger restored = {0};
  Status status;
  cr_assert(transfer_all(&(Transfer){.status = &status}, &restored, read), "%s", status.message);
  jounce__v1__saved_trigger__free_unpacked(read, NULL);
  return restored;
}

Test(saved_numbers, those_in_range_come_back_bit_for_bit) {
  Random random = random_seeded(8);
  for (int32_t i = -1000; i <= 1000; i++) {
    Trigger trigger = {{{i, -i, 0}, random_vector(&random, 1)},
                       random_rotation(&random),
                       v3(-0.0f, 1e-42f, random_between(&random, -9, 9)),
                       .radius = random_between(&random, 1, 2)};
    Trigger restored = save_and_restore(trigger);
    cr_assert_arr_eq(&restored, &trigger, sizeof trigger);
  }
}

Test(saved_numbers, any_bits_are_saved_as_numbers_that_are_accepted) {
  Random random = random_seeded(9);
  for (int round = 0; round < 5000; round++) {
    uint32_t words[sizeof(Trigger) / sizeof(uint32_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
      words[i] = (uint32_t)jrand48(random.state);
    }
    Trigger trigger;
    memcpy(&trigger, words, sizeof trigger);
    Trigger restored = save_and_restore(trigger);
    cr_assert(restored.radius >= 1 && restored.radius <= 2);
  }
}

Test(saved_numbers, a_list_of_the_wrong_length_is_refused) {
  Trigger trigger = {.orientation.w = 1, .radius = 1};
  Pb(SavedTrigger) saved = PB(SAVED_TRIGGER__INIT);
  transfer_all(&(Transfer){0}, &trigger, &saved);
  saved.n_orientation = 3;
  Status status;
  cr_assert_not(transfer_all(&(Transfer){.status = &status}, &trigger, &saved));
  cr_assert_str_eq(status.field, "orientation");
}
