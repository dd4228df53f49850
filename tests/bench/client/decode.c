// Times libjounce on full datagrams, which the server's own coder makes of cars that drive in
// circles. Each is timed from its sealed bytes until the mirror has it and it is acknowledged.
#include <stdio.h>
#include <stdlib.h>

#include "clients/c/core/client.h"
#include "common/base/clock.h"
#include "common/base/samples.h"
#include "server/replication/subscription.h"
#include "tests/support/random.h"

enum { CARS = 400, RATE = 60, TICKS = 3600, ACK_TICKS = 6, LEAST_BYTES = 1150 };

typedef struct Bench {
  JounceClient *client;
  Subscription subscription;
  PacketCipher seal;
  Random random;
  Bytes micros; // of each datagram that counts
  double bytes, bodies;
} Bench;

static uint32_t pair(double low, double high) {
  return (uint16_t)lround(low) | (uint32_t)(uint16_t)lround(high) << 16U;
}

// Each bounces on its springs, at its own speed on its own circle.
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
                                {pair(4 * sin(bounce), q * sin(angle / 2)),
                                 pair(4 * cos(bounce), q * cos(angle / 2))},
                                {pair(v * speed * sin(angle), v * 0.45 * cos(bounce)),
                                 pair(v * speed * cos(angle), 2 * cos(bounce)),
                                 pair(v * speed / radius, -2 * sin(bounce))},
                                pair(0, 8 + 3 * sin(bounce / 4))},
                      .look = 1,
                      .size = 3U << 4U | 4U,
                      .compressions = 0x1111U * (uint32_t)(7 + 3 * sin(bounce))};
}

static void deliver(void *user, const Pb(ServerMessage) * message, size_t size) {
  Bench *bench = user;
  uint8_t plain[DATAGRAM_BYTES];
  uint8_t datagram[DATAGRAM_BYTES];
  packet_cipher_encrypt(&bench->seal, plain, jounce__v1__server_message__pack(message, plain),
                        datagram);
  uint64_t start = clock_now_ns();
  client_receive_datagram(bench->client, datagram, size + PACKET_OVERHEAD);
  double micros = (double)(clock_now_ns() - start) / 1e3;
  if (size + PACKET_OVERHEAD >= LEAST_BYTES && message->snapshot->tick > RATE) {
    bytes_append(&bench->micros, &micros, sizeof micros);
    bench->bytes += (double)size + PACKET_OVERHEAD;
    bench->bodies += message->snapshot->update_count;
  }
  bench->client->context.lane.datagrams.size = 0;
  // The coder aims an eighth short of a full datagram, so it is led to try for more.
  bench->subscription.bytes_per_body *= random_between(&bench->random, 0.7f, 1);
}

static void begin(Bench *bench, SnapshotScale scale) {
  uint8_t key[32] = {1};
  Pb(Lane) keys = PB(LANE__INIT);
  keys.client_key = keys.server_key = (ProtobufCBinaryData){sizeof key, key};
  JounceClient *client = bench->client = client_create(NULL, 0, 1);
  client_open(client);
  lane_endpoint_init(&client->context.lane, &keys);
  packet_cipher_init(&bench->seal, 0, key, true);
  client->state = JOUNCE_CONNECTED;
  client->context.tick_rate = RATE;
  client->match.is_live = client->match.is_lossy = true;
  client->match.subscription = 1;
  mirror_init(&client->match.mirror, scale, MIRROR_MAX_STATES, CARS);
}

static void stream(Bench *bench, SnapshotScale scale) {
  static PackedBody poses[CARS];
  FrameWorld section = {
      .world = 1, .body_count = CARS, .packed_count = CARS, .packed_bodies = poses};
  Frame frame = {.world_count = 1, .worlds = &section};
  Subscription *subscription = &bench->subscription;
  SnapshotWorkspace desk = {0};
  uint64_t sequences[ACK_TICKS] = {0};
  subscription_set(subscription,
                   &(SubscriptionSettings){1, 1, 0, scale, 30, 1000000,
                                           .follow = 1U << ID_INDEX_BITS, .range = 300});
  for (section.tick = 1; section.tick <= TICKS; section.tick++, section.version++) {
    for (uint32_t car = 0; car < CARS; car++) {
      poses[car] = pose_of(car, section.tick);
    }
    uint64_t *sequence = &sequences[section.tick % ACK_TICKS];
    baselines_acknowledge(&subscription->baselines, *sequence, 0);
    if (subscription_check_due(subscription, &frame, true) != NULL) {
      subscription_send(subscription, &section, NULL,
                        &(SnapshotSink){.by_datagram = true, .send = deliver, .user = bench},
                        section.tick * NS_PER_SECOND / RATE, &desk);
    }
    *sequence = subscription->baselines.sequence;
  }
  subscription_free(subscription);
  snapshot_workspace_free(&desk);
}

static bool is_right(const JounceClient *client) {
  const WorldMirror *mirror = &client->match.mirror;
  bool is_right = !client->is_ending && mirror_count(mirror) == CARS;
  for (uint32_t car = 0; is_right && car < CARS; car++) {
    const MirrorState *state =
        mirror_state(mirror, mirror_find(mirror, 1U << ID_INDEX_BITS | car), 0);
    Int3 expected =
        snapshot_quantize_position(mirror->scale, pose_of(car, state->tick).state.position);
    is_right = memcmp(state->position, &expected, sizeof state->position) == 0;
  }
  return is_right;
}

int main(void) {
  const SnapshotScale scale = {512, RATE};
  Bench bench = {.random = random_seeded(1)};
  begin(&bench, scale);
  stream(&bench, scale);
  size_t count = bench.micros.size / sizeof(double);
  bool succeeded = count > 0 && is_right(bench.client);
  if (succeeded) {
    Percentiles spread = samples_compute_percentiles((double *)bench.micros.data, count);
    printf("{\"snapshots\": %zu, \"mean_bytes\": %.0f, \"mean_bodies\": %.0f, \"median_us\": %.1f, "
           "\"p99_us\": %.1f}\n",
           count, bench.bytes / (double)count, bench.bodies / (double)count, spread.median,
           spread.p99);
  } else {
    fprintf(stderr, "the mirror is wrong, or no datagram was full\n");
  }
  client_destroy(bench.client);
  packet_cipher_deinit(&bench.seal);
  bytes_free(&bench.micros);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
