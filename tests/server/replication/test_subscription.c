// Views of made-up frames, with the test as the clock and as a client that acknowledges.
#include <criterion/criterion.h>

#include "server/replication/subscription.h"
#include "tests/support/random.h"

enum { MOST = 12000, BUDGET = 256000, METRE = QUANTIZED_STEPS_PER_METRE, ACK_TICKS = 6 };

static PackedBody poses[MOST];
static FrameWorld section;
static Frame frame = {.world_count = 1, .worlds = &section};
static Subscription subscription;
static SnapshotWorkspace desk;
static ViewGrid grid;
static Random dice;
static size_t sent_bytes;
static uint64_t sequences[ACK_TICKS];

static void tear_down(void) {
  subscription_free(&subscription);
  snapshot_workspace_free(&desk);
  view_grid_free(&grid);
}

TestSuite(stream, .fini = tear_down);

static Int3 steps_of(Vec3 metres) {
  return (Int3){(int32_t)(metres.x * METRE), (int32_t)(metres.y * METRE),
                (int32_t)(metres.z * METRE)};
}

// Body 0 is in the middle.
static void scatter(uint32_t count, float reach) {
  dice = random_seeded(5);
  section = (FrameWorld){
      .world = 1, .version = 1, .body_count = count, .packed_count = count, .packed_bodies = poses};
  for (uint32_t i = 0; i < count; i++) {
    poses[i] = (PackedBody){.id_low = 1U << ID_INDEX_BITS | i, .size = 4};
    poses[i].state.position =
        steps_of(v3_mul(random_vector(&dice, i > 0 ? reach : 0), v3(1, 0.02f, 1)));
  }
}

static void follow_the_middle(uint32_t rate, float range) {
  subscription_set(&subscription, &(SubscriptionSettings){.number = 1,
                                                          .world = 1,
                                                          .scale = {512, 60},
                                                          .rate = rate,
                                                          .bits_per_second = BUDGET,
                                                          .follow = packed_body_id(poses),
                                                          .range = range});
}

static void count_bytes(void *user, const Pb(ServerMessage) * message, size_t size) {
  (void)user;
  cr_assert_eq(size, jounce__v1__server_message__get_packed_size(message));
  cr_assert_leq(size, DATAGRAM_MESSAGE_BYTES);
  sent_bytes += size + ENVELOPE_BYTES;
}

static void run_tick(bool shakes, bool acknowledges) {
  section.tick++;
  section.version++;
  for (uint32_t i = 0; shakes && i < section.packed_count; i++) {
    Int3 by = steps_of(random_vector(&dice, 0.01f));
    poses[i].state.position.y += by.y;
    poses[i].state.velocities[0] = (uint32_t)(by.x + 32) | (uint32_t)(by.z + 32) << 16U;
  }
  view_grid_build(&grid, &section);
  uint64_t *sequence = &sequences[section.tick % ACK_TICKS];
  baselines_acknowledge(&subscription.baselines, acknowledges ? *sequence : 0, 0);
  if (subscription_check_due(&subscription, &frame, true) != NULL) {
    subscription_send(&subscription, &section, &grid,
                      &(SnapshotSink){.by_datagram = true, .send = count_bytes},
                      section.tick * NS_PER_SECOND / 60, &desk);
  }
  *sequence = subscription.baselines.sequence;
}

static const BodyBaseline *known_of(uint32_t index) {
  uint32_t handle = hash_map_get(&subscription.baselines.handles, packed_body_id(&poses[index]));
  return handle != HASH_MAP_NONE ? &subscription.baselines.bodies[handle] : NULL;
}

static double distance_of(uint32_t index, Int3 center) {
  Int3 at = poses[index].state.position;
  return hypot(hypot(at.x - center.x, at.y - center.y), at.z - center.z) / METRE;
}

static uint32_t rank_of(uint32_t index) {
  uint32_t nearer = 0;
  for (uint32_t i = 0; i < section.packed_count; i++) {
    nearer += distance_of(i, poses->state.position) < distance_of(index, poses->state.position);
  }
  return nearer;
}

Test(stream, a_scan_finds_what_brute_force_does_across_the_seam_and_for_large_bodies) {
  enum { COUNT = 6000 };
  scatter(COUNT, 5000);
  for (uint32_t i = 0; i < COUNT; i += 50) {
    poses[i].size = 900U << 4U;
    poses[i + 1].id_low = i + 1;
  }
  view_grid_build(&grid, &section);
  Bytes found = {0};
  for (uint32_t round = 0; round < 400; round++) {
    ViewQuery sight = {steps_of(v3_mul(random_vector(&dice, 5000), v3(1, 0, 1))), -1,
                       random_between(&dice, 1, 1200), 1U << round % 3, round % 3};
    bool seen[COUNT] = {false};
    found.size = 0;
    view_query_bodies(&section, round % 2 == 0 ? &grid : NULL, sight, &found);
    for (size_t i = 0; i < found.size / sizeof(ViewHit); i++) {
      cr_assert_not(seen[((ViewHit *)found.data)[i].packed_index]);
      seen[((ViewHit *)found.data)[i].packed_index] = true;
    }
    for (uint32_t i = 0; i < COUNT; i++) {
      double beyond = distance_of(i, sight.center) - (i % 50 == 0 ? 900 : 0) - sight.range;
      bool counts = i % 50 != 1 && i % sight.stripes == sight.stripe;
      cr_assert(fabs(beyond) < 0.01 || seen[i] == (counts && beyond < 0));
    }
  }
  bytes_free(&found);
}

Test(stream, in_a_crush_the_nearest_come_at_20_hz_and_none_waits_500_ms) {
  enum { COUNT = 200, TICKS = 600 };
  scatter(COUNT, 22);
  follow_the_middle(60, 150);
  bool is_near[COUNT];
  for (uint32_t i = 0; i < COUNT; i++) {
    is_near[i] = rank_of(i) <= 20;
  }
  for (int tick = 0; tick < TICKS; tick++) {
    run_tick(true, true);
    for (uint32_t i = 0; tick > 60 && i < COUNT; i++) {
      cr_assert_lt(section.tick - known_of(i)->sent_tick, i == 0 ? 1 : is_near[i] ? 3 : 30);
    }
  }
  cr_assert_leq(sent_bytes * 8, BUDGET * (TICKS + 3) / 60);
  cr_assert_gt(sent_bytes * 8, 0.97 * BUDGET * TICKS / 60);
}

static void check_settled(float range) {
  for (int tick = 0; tick < 600; tick++) {
    run_tick(false, true);
  }
  for (uint32_t i = 0; i < section.packed_count; i++) {
    const BodyBaseline *known = known_of(i);
    double distance = distance_of(i, poses->state.position);
    cr_assert(known != NULL || distance > range, "body %u at %g m is missing", i, distance);
    cr_assert(known == NULL || (distance < 1.25 * range && known->has_baseline));
    cr_assert(known == NULL ||
              abs(4 * known->baseline.position.y - poses[i].state.position.y) <= 2);
  }
  size_t before = sent_bytes;
  for (int tick = 0; tick < 60; tick++) {
    run_tick(false, true);
  }
  cr_assert_lt(sent_bytes - before, 30UL * (ENVELOPE_BYTES + 20), "bodies at rest cost nothing");
}

Test(stream, a_striped_view_that_moves_settles_on_exactly_what_is_in_range) {
  scatter(MOST, 330);
  follow_the_middle(30, 150);
  for (int tick = 0; tick < 240; tick++) {
    poses->state.position.x += METRE / 2;
    run_tick(true, true);
  }
  cr_assert_lt(desk.view_update.hits.size / sizeof(ViewHit),
               subscription.baselines.handles.count / 3);
  check_settled(150);
}

Test(stream, a_crowd_is_cut_to_the_nearest) {
  scatter(MOST, 100);
  follow_the_middle(30, 1000);
  // The circle that holds VIEW_MAX_BODIES of them, less the hysteresis and a stripe's chance.
  check_settled(sqrtf(200 * 200 / (float)M_PI * VIEW_MAX_BODIES / MOST) / 1.17f);
  cr_assert_leq(subscription.baselines.handle_end, VIEW_MAX_BODIES);
}

Test(stream, a_client_that_never_acknowledges_holds_two_seconds_of_messages) {
  scatter(500, 50);
  follow_the_middle(30, 150);
  for (int tick = 0; tick < 3600; tick++) {
    run_tick(true, false);
  }
  uint32_t flights = 0;
  for (const QueueLink *link = subscription.baselines.in_flight.first; link != NULL;
       link = link->next) {
    flights++;
  }
  cr_assert_leq(flights, 64);
}
