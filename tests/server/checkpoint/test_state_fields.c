// The field tables, and the state hash and the checkpoints that are made from them.
#include <criterion/criterion.h>

#include "server/checkpoint/saved_fields.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/state_hash.h"
#include "tests/support/car_world.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of types and members
#define COUNT_ROW(member, ...)                                                                     \
  for (size_t i = 0; i < sizeof record.member; i++) {                                              \
    rows[(size_t)((char *)&record.member - (char *)&record) + i]++;                                \
  }
#define CHECK_ROWS(Record, FIELDS)                                                                 \
  {                                                                                                \
    Record record = {0};                                                                           \
    uint8_t rows[sizeof record] = {0};                                                             \
    FIELDS(COUNT_ROW)                                                                              \
    check_rows(#Record, rows, sizeof rows);                                                        \
  }
#define CHECK_STATE_ROWS(NAME, name, State) CHECK_ROWS(State, NAME##_STATE_FIELDS)
// NOLINTEND(bugprone-macro-parentheses)

static void check_rows(const char *record, const uint8_t *rows, size_t size) {
  for (size_t i = 0; i < size; i++) {
    cr_assert_eq(rows[i], 1, "byte %zu of %s has %d rows", i, record, rows[i]);
  }
}

Test(state_fields, each_byte_of_a_record_has_exactly_one_row) {
  EACH_COMPONENT(CHECK_ROWS)
  EACH_KIND(CHECK_STATE_ROWS)
}

static void claim_bits(PackedControls *taken, uint32_t words, uint32_t first, uint64_t bits) {
  uint64_t shifted = bits << first % 32;
  cr_assert(first / 32 < words && shifted <= UINT32_MAX, "the part at bit %u does not fit", first);
  cr_assert_eq(taken->words[first / 32] & shifted, 0, "the part at bit %u overlaps", first);
  taken->words[first / 32] |= (uint32_t)shifted;
}

#define CLAIM_AXIS(axis, first, bits) claim_bits(&taken, words, first, (1U << (bits)) - 1);
#define CLAIM_BUTTONS(mask, first) claim_bits(&taken, words, first, mask);
#define CHECK_PARTS(NAME, name, State)                                                             \
  {                                                                                                \
    PackedControls taken = {0};                                                                    \
    uint32_t words = NAME##_CONTROL_WORDS;                                                         \
    NAME##_CONTROL_PARTS(CLAIM_AXIS, CLAIM_AXIS, CLAIM_BUTTONS)                                    \
  }

Test(state_fields, the_parts_of_a_kinds_controls_fit_its_words) { EACH_KIND(CHECK_PARTS) }

static Status status;

static void capture(Sim *sim) {
  cr_assert(sim_open_checkpoint_staging(sim, &status) && sim_capture_checkpoint(sim, &status));
  for (bool is_complete = false; !is_complete;) {
    cr_assert(sim_fetch_checkpoint(sim, &is_complete, &status));
  }
}

static uint64_t hash_with(const CarWorld *cars, const SlotState *state) {
  uint64_t hash = 0;
  checkpoint_staging_write_slot(cars->sim->checkpoint_staging, world_slot(cars->world, 0), state);
  cr_assert(sim_restore_checkpoint(cars->sim, &status) &&
            world_hash(cars->sim, cars->world, &hash, &status));
  return hash;
}

// A checkpoint restores both as they were saved, and they change how a body moves.
Test(state_fields, the_hash_covers_a_hulls_centre_and_the_principal_axes) {
  setenv("JOUNCE_TEST_LAZY_PIPELINES", "1", 1);
  TestTerrain terrain = test_terrain_create(8, 8, 1, 0, 0, (Point){0});
  CarWorld cars = car_world_create(test_sim_create(GATHERER_COMPUTE), &terrain, (Point){0});
  car_world_spawn(&cars, (Motion){{4, 9, 4}, .orientation.w = 1});
  capture(cars.sim);
  SlotState states[3] = {0};
  for (size_t i = 0; i < COUNT_OF(states); i++) {
    checkpoint_staging_read_slot(cars.sim->checkpoint_staging, world_slot(cars.world, 0),
                                 &states[i]);
  }
  states[1].properties.hull.center.x += 0.01f;
  states[2].properties.principal = quat_of(v3(0.6f, 0, 0), 0.8f);
  uint64_t hash = hash_with(&cars, &states[0]);
  cr_assert_neq(hash_with(&cars, &states[1]), hash);
  cr_assert_neq(hash_with(&cars, &states[2]), hash);
  cr_assert_eq(hash_with(&cars, &states[0]), hash);
  sim_destroy(cars.sim);
  test_terrain_destroy(&terrain);
}

static bool restores(Pb(SavedVehicle) saved) {
  SlotState state = {0};
  return transfer_controller(&(Transfer){.status = &status}, &state, CONTROLLER_WHEELED, 0, &saved,
                             NULL);
}

// The tangent of the steering angle has its pole at a right angle.
Test(state_fields, a_checkpoint_holds_only_what_a_car_can_reach) {
  Pb(SavedVehicle) saved = PB(SAVED_VEHICLE__INIT);
  saved.steer_angle = 1.2f;
  saved.righting_time_left = RIGHTING_TIME;
  cr_assert(restores(saved), "%s", status.message);
  saved.righting_time_left = 2 * RIGHTING_TIME;
  cr_assert_not(restores(saved));
  cr_assert_str_eq(status.field, "righting_time_left");
  saved.steer_angle = GLM_PI_2f;
  cr_assert_not(restores(saved));
  cr_assert_str_eq(status.field, "steer_angle");
}
