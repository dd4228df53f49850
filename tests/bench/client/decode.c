// Times libjounce on full datagrams, which the server's own encoder makes of cars that drive in
// circles. Each is timed from its encrypted bytes until the mirror has it and it is acknowledged.
#include <stdio.h>
#include <stdlib.h>

#include "clients/c/core/client.h"
#include "common/base/array.h"
#include "common/base/samples.h"
#include "platform/clock.h"
#include "server/replication/subscription.h"
#include "tests/support/random.h"

enum { CARS = 400, RATE = 60, TICKS = 3600, ACK_TICKS = 6, MIN_FULL_BYTES = 1150 };

typedef struct DecodeBench {
  JounceClient *client;
  Subscription subscription;
  PacketCipher cipher;
  Random random;
  ARRAY(double) micros; // of each datagram that counts
  double bytes, bodies;
} DecodeBench;

static uint32_t pack_int16_pair(double low, double high) {
  return (uint16_t)lround(low) | (uint32_t)(uint16_t)lround(high) << 16U;
}

// Each car bounces on its springs, at its own speed on its own circle.
static PackedBody pose_of(uint32_t car, uint64_t tick) {
  Random random = random_seeded((unsigned short)car);
  Vec3 center = random_vector(&random, 70);
  double radius = random_between(&random, 15, 40);
  double speed = random_between(&random, 8, 20);
  double angle = speed / radius * (double)tick / RATE + car;
  double bounce = 9.0 * (double)tick / RATE + car;
  const double q = QUANTIZED_ORIENTATION_STEPS;
  const double v = QUANTIZED_VELOCITY_STEPS;
  Point at = {center.x - radius * cos(angle), 0.05 * sin(bounce), center.z + radius * sin(angle)};
  at = point_scaled(at, QUANTIZED_STEPS_PER_METRE);
  return (PackedBody){.id_low = 1U << ID_INDEX_BITS | car,
                      .state = {{(int32_t)at.x, (int32_t)at.y, (int32_t)at.z},
                                {pack_int16_pair(4 * sin(bounce), q * sin(angle / 2)),
                                 pack_int16_pair(4 * cos(bounce), q * cos(angle / 2))},
                                {pack_int16_pair(v * speed * sin(angle), v * 0.45 * cos(bounce)),
                                 pack_int16_pair(v * speed * cos(angle), 2 * cos(bounce)),
                                 pack_int16_pair(v * speed / radius, -2 * sin(bounce))},
                                pack_int16_pair(0, 8 + 3 * sin(bounce / 4))},
                      .look = 1,
                      .size = 3U << 4U | 4U,
                      .compressions = 0x1111U * (uint32_t)(7 + 3 * sin(bounce))};
}

static void deliver(void *user, const Pb(ServerMessage) * message, size_t size) {
  DecodeBench *bench = user;
  uint8_t plain[DATAGRAM_BYTES];
  uint8_t datagram[DATAGRAM_BYTES];
  packet_cipher_encrypt(&bench->cipher, plain, jounce__v1__server_message__pack(message, plain),
                        datagram);
  uint64_t start = clock_now_ns();
  client_receive_datagram(bench->client, datagram, size + PACKET_OVERHEAD);
  double micros = (double)(clock_now_ns() - start) / 1e3;
  if (size + PACKET_OVERHEAD >= MIN_FULL_BYTES && message->snapshot->tick > RATE) {
    array_push(&bench->micros, micros);
    bench->bytes += (double)size + PACKET_OVERHEAD;
    bench->bodies += message->snapshot->update_count;
  }
  bench->client->context.lane.datagrams.count = 0;
  // The encoder aims an eighth short of a full datagram, so its estimate is lowered to make it fill
  // more.
  bench->subscription.bytes_per_body *= random_between(&bench->random, 0.7f, 1);
}

static void begin(DecodeBench *bench, SnapshotScale scale) {
  uint8_t key[32] = {1};
  Pb(Lane) keys = PB(LANE__INIT);
  keys.client_key = keys.server_key = (ProtobufCBinaryData){sizeof key, key};
  JounceClient *client = bench->client = client_create(NULL, 0, 1);
  client_open(client);
  lane_endpoint_init(&client->context.lane, &keys);
  packet_cipher_init(&bench->cipher, 0, key, true);
  client->state = JOUNCE_CONNECTED;
  client->context.tick_rate = RATE;
  client->match.is_live = client->match.is_lossy = true;
  client->match.subscription = 1;
  mirror_init(&client->match.mirror, scale, MIRROR_MAX_STATES, CARS);
}

static void stream(DecodeBench *bench, SnapshotScale scale) {
  static PackedBody poses[CARS];
  FrameWorld frame_world = {
      .world = 1, .body_count = CARS, .packed_count = CARS, .packed_bodies = poses};
  Frame frame = {.world_count = 1, .worlds = &frame_world};
  Subscription *subscription = &bench->subscription;
  SnapshotWorkspace workspace = {0};
  uint64_t sequences[ACK_TICKS] = {0};
  subscription_set(subscription,
                   &(SubscriptionSettings){1, 1, 0, scale, 30, 1000000,
                                           .follow = 1U << ID_INDEX_BITS, .range = 300});
  for (frame_world.tick = 1; frame_world.tick <= TICKS; frame_world.tick++, frame_world.version++) {
    for (uint32_t car = 0; car < CARS; car++) {
      poses[car] = pose_of(car, frame_world.tick);
    }
    uint64_t *sequence = &sequences[frame_world.tick % ACK_TICKS];
    baselines_acknowledge(&subscription->baselines, *sequence, 0);
    if (subscription_check_due(subscription, &frame, true) != NULL) {
      subscription_send(subscription, &frame_world, NULL,
                        &(SnapshotSink){.by_datagram = true, .send = deliver, .user = bench},
                        frame_world.tick * NS_PER_SECOND / RATE, &workspace);
    }
    *sequence = subscription->baselines.sequence;
  }
  subscription_free(subscription);
  snapshot_workspace_free(&workspace);
}

static bool mirror_matches(const JounceClient *client) {
  const WorldMirror *mirror = &client->match.mirror;
  bool mirror_matches = !client->is_ending && mirror_count(mirror) == CARS;
  for (uint32_t car = 0; mirror_matches && car < CARS; car++) {
    const MirrorState *state =
        mirror_state(mirror, mirror_find(mirror, 1U << ID_INDEX_BITS | car), 0);
    Int3 expected =
        snapshot_quantize_position(mirror->scale, pose_of(car, state->tick).state.position);
    mirror_matches = memcmp(state->position, &expected, sizeof state->position) == 0;
  }
  return mirror_matches;
}

int main(void) {
  const SnapshotScale scale = {512, RATE};
  DecodeBench bench = {.random = random_seeded(1)};
  begin(&bench, scale);
  stream(&bench, scale);
  size_t count = bench.micros.count;
  bool succeeded = count > 0 && mirror_matches(bench.client);
  if (succeeded) {
    Percentiles percentiles = samples_compute_percentiles(bench.micros.items, count);
    printf("{\"snapshots\": %zu, \"mean_bytes\": %.0f, \"mean_bodies\": %.0f, \"median_us\": %.1f, "
           "\"p99_us\": %.1f}\n",
           count, bench.bytes / (double)count, bench.bodies / (double)count, percentiles.median,
           percentiles.p99);
  } else {
    fprintf(stderr, "the mirror is wrong, or no datagram was full\n");
  }
  client_destroy(bench.client);
  packet_cipher_deinit(&bench.cipher);
  array_free(&bench.micros);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
