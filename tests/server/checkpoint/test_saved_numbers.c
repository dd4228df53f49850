// Whatever bits the device leaves, a checkpoint of them can be restored.
#include <criterion/criterion.h>

#include "server/checkpoint/saved_numbers.h"
#include "shaders/physics/records/commands.h"
#include "tests/support/random.h"

static const NumberField table[] = {POSITION_FIELDS(SavedTrigger, Trigger, position, 1000),
                                    ROTATION_FIELD(SavedTrigger, orientation, Trigger, orientation),
                                    VECTOR_FIELD(SavedTrigger, half_size, Trigger, extent, -9, 9),
                                    NUMBER_FIELD(SavedTrigger, radius, Trigger, radius, 1, 2),
                                    {0}};

static Trigger save_and_restore(Trigger trigger) {
  Pb(SavedTrigger) saved = PB(SAVED_TRIGGER__INIT);
  numbers_save(table, &trigger, &saved.base);
  uint8_t packed[256];
  size_t size = jounce__v1__saved_trigger__pack(&saved, packed);
  Pb(SavedTrigger) *read = jounce__v1__saved_trigger__unpack(NULL, size, packed);
  Trigger restored = {0};
  Status status;
  cr_assert(numbers_restore(table, &read->base, &restored, &status), "%s", status.message);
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
  numbers_save(table, &trigger, &saved.base);
  saved.n_orientation = 3;
  Status status;
  cr_assert_not(numbers_restore(table, &saved.base, &trigger, &status));
  cr_assert_str_eq(status.field, "orientation");
}
