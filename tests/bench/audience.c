#include "tests/bench/audience.h"

#include <stdlib.h>

#include "common/base/clock.h"
#include "server/auth/grant.h"
#include "server/replication/subscription.h"

enum { ACK_MS = 100, RATE = 30, RANGE = 150, POSITION_STEPS = 512, REMEMBERED_TICKS = 128 };
enum {
  ROW_COLUMNS = HEAD_COLUMNS + STATE_COLUMNS,
  VELOCITIES = HEAD_COLUMNS + STATE_VELOCITY,
  POSITION = HEAD_COLUMNS + STATE_POSITION,
  ORIENTATION = HEAD_COLUMNS + STATE_ORIENTATION
};

typedef struct Viewer {
  Subscription subscription;
  uint64_t sequences[REMEMBERED_TICKS]; // the last that had been sent, by tick
} Viewer;

struct Audience {
  Viewer *viewers;
  uint32_t count;
  SnapshotWorkspace desk;
  ViewGrid grid;
  bool counts;

  uint64_t column_bits[ROW_COLUMNS];
  uint64_t wheel_bits;
  uint64_t updates;
  uint64_t snapshots;
  uint64_t in_view;
  uint64_t frames;
  uint64_t grid_ns;
  uint64_t snapshot_ns;
};

Audience *audience_create(const Stage *stage, uint32_t players) {
  Audience *audience = memory_zeroed(1, sizeof *audience);
  audience->viewers = memory_zeroed(players, sizeof *audience->viewers);
  for (; audience->count < players; audience->count++) {
    subscription_set(&audience->viewers[audience->count].subscription,
                     &(SubscriptionSettings){
                         .number = 1,
                         .world = stage->world->id,
                         .world_index = stage->world->index,
                         .scale = {POSITION_STEPS, stage->sim->config.tick_rate},
                         .rate = RATE,
                         .bits_per_second = DEFAULT_BUDGET_BITS,
                         .follow = stage->ids[(uint64_t)audience->count * stage->count / players],
                         .range = RANGE});
  }
  return audience;
}

static void count_message(void *user, const Pb(ServerMessage) * message, size_t size) {
  (void)size;
  Audience *audience = user;
  for (size_t i = 0; audience->counts && i < ROW_COLUMNS; i++) {
    audience->column_bits[i] += audience->desk.builder.column_bits[i];
  }
  audience->updates += audience->counts ? message->snapshot->update_count : 0;
  audience->wheel_bits += audience->counts ? 8 * message->snapshot->wheels.len : 0;
}

void audience_watch(Audience *audience, const Frame *frame, bool counts) {
  const SubscriptionSettings *settings = &audience->viewers->subscription.settings;
  const FrameWorld *section = &frame->worlds[settings->world_index];
  uint64_t tick = section->tick;
  uint64_t acked_tick = tick - ACK_MS * settings->scale.tick_rate / 1000;
  SnapshotSink outlet = {.by_datagram = true, .send = count_message, .user = audience};
  audience->counts = counts;
  uint64_t start_ns = clock_now_ns();
  view_grid_build(&audience->grid, section);
  uint64_t built_ns = clock_now_ns();
  for (Viewer *viewer = audience->viewers; viewer < audience->viewers + audience->count; viewer++) {
    Subscription *subscription = &viewer->subscription;
    baselines_acknowledge(&subscription->baselines,
                          viewer->sequences[acked_tick % REMEMBERED_TICKS], 0);
    if (subscription_check_due(subscription, frame, true) != NULL &&
        subscription_send(subscription, section, &audience->grid, &outlet,
                          tick * NS_PER_SECOND / settings->scale.tick_rate, &audience->desk)) {
      audience->snapshots += counts;
      audience->in_view += counts ? subscription->baselines.handles.count : 0;
    }
    viewer->sequences[tick % REMEMBERED_TICKS] = subscription->baselines.sequence;
  }
  audience->frames += counts;
  audience->grid_ns += counts ? built_ns - start_ns : 0;
  audience->snapshot_ns += counts ? clock_now_ns() - built_ns : 0;
}

static double bits_each(const Audience *audience, uint32_t first_column, uint32_t end_column) {
  uint64_t bits = 0;
  for (uint32_t column = first_column; column < end_column; column++) {
    bits += audience->column_bits[column];
  }
  return (double)bits / (double)audience->updates;
}

void audience_print(const Audience *audience) {
  double snapshots = (double)audience->snapshots;
  double naming = bits_each(audience, HEAD_HANDLE, HEAD_WHEELS);
  printf(
      "stream  %.0f bodies in view, %.0f in a snapshot of %.1f us; %.2f ms a tick for the grid\n",
      (double)audience->in_view / snapshots, (double)audience->updates / snapshots,
      (double)audience->snapshot_ns / snapshots / 1000,
      (double)audience->grid_ns / (double)audience->frames / NS_PER_MS);
  printf("bits    %.1f a body: handle and age %.1f, position %.1f, orientation %.1f, velocities "
         "%.1f, steering and flags %.1f; and %.1f of wheels\n",
         bits_each(audience, 0, ROW_COLUMNS), naming, bits_each(audience, POSITION, ORIENTATION),
         bits_each(audience, ORIENTATION, ROW_COLUMNS), bits_each(audience, VELOCITIES, POSITION),
         bits_each(audience, HEAD_WHEELS, VELOCITIES),
         (double)audience->wheel_bits / (double)audience->updates);
}

void audience_destroy(Audience *audience) {
  if (audience == NULL) {
    return;
  }
  for (uint32_t i = 0; i < audience->count; i++) {
    subscription_free(&audience->viewers[i].subscription);
  }
  snapshot_workspace_free(&audience->desk);
  view_grid_free(&audience->grid);
  free(audience->viewers);
  free(audience);
}
