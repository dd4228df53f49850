#include "tests/bench/measure/snapshot_cost.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "server/auth/grant.h"
#include "server/replication/subscription.h"

enum { ACK_MS = 100, RATE = 30, RANGE = 150, POSITION_STEPS = 512, REMEMBERED_TICKS = 128 };
enum {
  ROW_COLUMNS = HEAD_COLUMNS + STATE_COLUMNS,
  VELOCITIES = HEAD_COLUMNS + STATE_VELOCITY,
  POSITION = HEAD_COLUMNS + STATE_POSITION,
  ORIENTATION = HEAD_COLUMNS + STATE_ORIENTATION
};

typedef struct SimulatedPlayer {
  Subscription subscription;
  uint64_t sequences[REMEMBERED_TICKS]; // the newest sequence number sent, by tick
} SimulatedPlayer;

struct SnapshotCost {
  SimulatedPlayer *simulated;
  uint32_t count;
  SnapshotWorkspace workspace;
  ViewGrid grid;
  bool is_measured;

  uint64_t column_bits[ROW_COLUMNS];
  uint64_t wheel_bits;
  uint64_t updates;
  uint64_t snapshots;
  uint64_t in_view;
  uint64_t frames;
  uint64_t grid_ns;
  uint64_t snapshot_ns;
};

SnapshotCost *snapshot_cost_create(const BenchSim *bench, uint32_t players) {
  SnapshotCost *cost = memory_zeroed(1, sizeof *cost);
  cost->simulated = memory_zeroed(players, sizeof *cost->simulated);
  for (; cost->count < players; cost->count++) {
    subscription_set(&cost->simulated[cost->count].subscription,
                     &(SubscriptionSettings){
                         .number = 1,
                         .world = bench->world->id,
                         .world_index = bench->world->index,
                         .scale = {POSITION_STEPS, bench->sim->config.tick_rate},
                         .rate = RATE,
                         .bits_per_second = DEFAULT_BUDGET_BITS,
                         .follow = bench->ids[(uint64_t)cost->count * bench->count / players],
                         .range = RANGE});
  }
  return cost;
}

static void count_message(void *user, const Pb(ServerMessage) * message, size_t size) {
  (void)size;
  SnapshotCost *cost = user;
  for (size_t i = 0; cost->is_measured && i < ROW_COLUMNS; i++) {
    cost->column_bits[i] += cost->workspace.builder.column_bits[i];
  }
  cost->updates += cost->is_measured ? message->snapshot->update_count : 0;
  cost->wheel_bits += cost->is_measured ? 8 * message->snapshot->wheels.len : 0;
}

void snapshot_cost_add_frame(SnapshotCost *cost, const Frame *frame, bool is_measured) {
  const SubscriptionSettings *settings = &cost->simulated->subscription.settings;
  const FrameWorld *frame_world = &frame->worlds[settings->world_index];
  uint64_t tick = frame_world->tick;
  uint64_t acked_tick = tick - ACK_MS * settings->scale.tick_rate / 1000;
  SnapshotSink sink = {.by_datagram = true, .send = count_message, .user = cost};
  cost->is_measured = is_measured;
  uint64_t start_ns = clock_now_ns();
  view_grid_build(&cost->grid, frame_world);
  uint64_t built_ns = clock_now_ns();
  for (SimulatedPlayer *player = cost->simulated; player < cost->simulated + cost->count;
       player++) {
    Subscription *subscription = &player->subscription;
    baselines_acknowledge(&subscription->baselines,
                          player->sequences[acked_tick % REMEMBERED_TICKS], 0);
    if (subscription_check_due(subscription, frame, true) != NULL &&
        subscription_send(subscription, frame_world, &cost->grid, &sink,
                          tick * NS_PER_SECOND / settings->scale.tick_rate, &cost->workspace)) {
      cost->snapshots += is_measured;
      cost->in_view += is_measured ? subscription->baselines.handles.count : 0;
    }
    player->sequences[tick % REMEMBERED_TICKS] = subscription->baselines.sequence;
  }
  cost->frames += is_measured;
  cost->grid_ns += is_measured ? built_ns - start_ns : 0;
  cost->snapshot_ns += is_measured ? clock_now_ns() - built_ns : 0;
}

static double bits_per_update(const SnapshotCost *cost, uint32_t first_column,
                              uint32_t end_column) {
  uint64_t bits = 0;
  for (uint32_t column = first_column; column < end_column; column++) {
    bits += cost->column_bits[column];
  }
  return (double)bits / (double)cost->updates;
}

void snapshot_cost_print(const SnapshotCost *cost) {
  double snapshots = (double)cost->snapshots;
  double handle_bits = bits_per_update(cost, HEAD_HANDLE, HEAD_WHEELS);
  printf(
      "stream  %.0f bodies in view, %.0f in a snapshot of %.1f us; %.2f ms a tick for the grid\n",
      (double)cost->in_view / snapshots, (double)cost->updates / snapshots,
      (double)cost->snapshot_ns / snapshots / 1000,
      (double)cost->grid_ns / (double)cost->frames / NS_PER_MS);
  printf(
      "bits    %.1f a body: handle and age %.1f, position %.1f, orientation %.1f, velocities "
      "%.1f, steering and flags %.1f; and %.1f of wheels\n",
      bits_per_update(cost, 0, ROW_COLUMNS), handle_bits,
      bits_per_update(cost, POSITION, ORIENTATION), bits_per_update(cost, ORIENTATION, ROW_COLUMNS),
      bits_per_update(cost, VELOCITIES, POSITION), bits_per_update(cost, HEAD_WHEELS, VELOCITIES),
      (double)cost->wheel_bits / (double)cost->updates);
}

void snapshot_cost_destroy(SnapshotCost *cost) {
  if (cost == NULL) {
    return;
  }
  for (uint32_t i = 0; i < cost->count; i++) {
    subscription_free(&cost->simulated[i].subscription);
  }
  snapshot_workspace_free(&cost->workspace);
  view_grid_free(&cost->grid);
  free(cost->simulated);
  free(cost);
}
